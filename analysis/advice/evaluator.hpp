// How a tuning finds out what a setting really does: by a run, or by a draw from stored ones.
#pragma once

#include "sim/model.hpp"
#include "sim/result.hpp"

namespace gcsim {

// A collector, and the changes from the program's current settings on it. Without a collector, it
// is the program as it runs now.
struct Proposal {
  const Model* model = nullptr;
  Settings changes{};

  [[nodiscard]] bool is_current() const { return model == nullptr; }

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
  // How many more it may make.
  [[nodiscard]] virtual std::size_t left() const = 0;
};

}  // namespace gcsim
