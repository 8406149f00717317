// What is known of each setting that tuning has considered, from simulation and from real runs.
#pragma once

#include "analysis/advice/evaluator.hpp"
#include "analysis/advice/goal.hpp"

namespace gcsim {

struct Candidate {
  // Another run may go further than those so far, by this share at least.
  [[nodiscard]] double margin(const LimitKind& kind) const {
    // The largest of several runs already lies in the upper half of the gap.
    if (kind.figure.section == Section::memory)
      return std::max(memory_spread, runs.size() > 1 ? memory_gap / 2 : memory_gap);
    return kind.figure.section == Section::pauses ? 0.15 : 0.02;
  }

  Result scaled;  // the fast engine's estimate, before any correction
  Result predicted{};
  std::vector<Result> runs{};
  double memory_spread = 0.02;  // of its runtime, from one run to the next
  double memory_gap = 0;        // the widest between runs of any setting, if all share its cause
  bool switches = false;        // to another collector
  bool failed = false;          // the command does not run at it
};

using Candidates = std::map<Proposal, Candidate>;

std::deque<Subject> subjects_to_search(std::span<const std::filesystem::path> traces,
                                       PredictionOptions options, const Result& first_run);

// Several traces are one workload: their times add up, and their memory is the largest.
class Forecast {
 public:
  // `first_run` is at the current settings. Only what `runs` can evaluate is considered.
  Forecast(std::deque<Subject>& subjects, const Result& first_run, const Evaluator& runs);

  // Absent if the program's own collector has no model.
  [[nodiscard]] const std::optional<Proposal>& current() const { return current_; }
  // The traces' own first.
  [[nodiscard]] const std::vector<const Model*>& models() const { return models_; }
  [[nodiscard]] const Usage& usage(const Model& model) const { return usages_.at(&model); }
  // Those that the program sets whatever it is told, once a run has shown that.
  void set_held(std::set<std::string> names) {
    usages_.at(models_.front()).held = std::move(names);
  }
  [[nodiscard]] PasteLines lines_for(const Proposal& it) const {
    return it.model->runtime().lines_for({it.model, it.changes}, usage(*it.model));
  }
  [[nodiscard]] const Result& first_run() const { return first_run_; }
  [[nodiscard]] const Candidates& candidates() const { return candidates_; }
  [[nodiscard]] const Correction& correction() const { return *correction_; }

  // Estimates those that are new, as the real runtime would have to be given them.
  void consider(const Model& model, std::span<const Settings> settings);
  // Corrects every candidate by a run of one, or without a run, rules it out.
  void observe(const Proposal& proposal, std::optional<Result> run);

  // Its prediction, with the counts of a replay in place of the estimated ones.
  [[nodiscard]] Result with_exact_counts(const Proposal& proposal) const;

 private:
  void predict(Candidate& it) const;
  void correct();
  [[nodiscard]] double memory_gap() const;

  std::deque<Subject>& subjects_;
  Result first_run_;
  const Evaluator& runs_;
  std::vector<const Model*> models_;
  Estimates estimates_;
  std::map<const Model*, Usage> usages_;
  std::optional<Proposal> current_;
  Candidates candidates_;
  std::optional<Correction> correction_;
};

}  // namespace gcsim
