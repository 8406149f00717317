// The ways to find out what a setting does, from an estimate to a real run.
#pragma once

#include <random>

#include "analysis/advice/subject.hpp"

namespace gcsim {

// A collector, and the changes from the program's current settings on it. Without a collector, it
// is the program as it runs now.
struct Proposal {
  const Model* model = nullptr;
  Settings changes{};

  // The models of a runtime lie in one array, so this order is the same in every run.
  friend bool operator<(const Proposal& one, const Proposal& other) {
    return std::tie(one.model, one.changes) < std::tie(other.model, other.changes);
  }
  friend bool operator==(const Proposal&, const Proposal&) = default;
};

struct Evaluation {
  std::optional<Result> result;     // absent if the setting changes what the program does
  std::optional<Result> control{};  // at the current settings, if it took a run to tell that
};

class Evaluator {
 public:
  virtual ~Evaluator() = default;

  virtual Evaluation evaluate(const Proposal& proposal) = 0;
  [[nodiscard]] virtual bool can_evaluate(const Proposal& /*proposal*/) const { return true; }
  // How many more it may make.
  [[nodiscard]] virtual std::size_t left() const { return SIZE_MAX; }
};

// By the fast engines, with no correction. Calls may run at the same time.
class Estimates final : public Evaluator {
 public:
  Estimates(std::deque<Subject>& subjects, std::span<const Model* const> models);
  Evaluation evaluate(const Proposal& proposal) override;

 private:
  std::deque<Subject>& subjects_;
};

// In full, for the counts: there is no cache model.
class Replays final : public Evaluator {
 public:
  explicit Replays(const std::deque<Subject>& subjects) : subjects_(subjects) {}
  Evaluation evaluate(const Proposal& proposal) override;

 private:
  const std::deque<Subject>& subjects_;
};

// Draws from real runs that were made earlier, so that a search can be tested and scored. The first
// is at the current settings.
class StoredRuns final : public Evaluator {
 public:
  StoredRuns(std::span<const Result> runs, std::size_t budget, unsigned seed)
      : runs_(runs), left_(budget), random_(seed) {}

  Evaluation evaluate(const Proposal& proposal) override;
  [[nodiscard]] bool can_evaluate(const Proposal& it) const override {
    return !runs_at(it).empty();
  }
  [[nodiscard]] std::size_t left() const override { return left_; }

 private:
  [[nodiscard]] std::vector<const Result*> runs_at(const Proposal& proposal) const;

  std::span<const Result> runs_;
  std::size_t left_;
  std::mt19937 random_;
};

}  // namespace gcsim
