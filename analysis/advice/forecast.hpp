// What is known of each setting that is in question, from simulation and from real runs.
#pragma once

#include "analysis/advice/evaluator.hpp"
#include "analysis/inference/correction.hpp"

namespace gcsim {

struct Candidate {
  Result estimate;     // the simulator's
  Result predicted{};  // that, corrected by the runs of every candidate
  std::vector<Result> runs{};
  bool failed = false;  // the command does not run at it
};

using Candidates = std::map<Proposal, Candidate>;

class Forecast {
 public:
  using Corrector = std::function<Correction(std::span<const Observation>)>;

  // `current` is the estimate at the current settings. Where there is no model, a run stands for
  // it.
  Forecast(Result current, Corrector corrector);

  [[nodiscard]] const Candidates& candidates() const { return candidates_; }
  [[nodiscard]] const Candidate& at(const Proposal& it) const { return candidates_.at(it); }
  [[nodiscard]] const Result& current() const { return at({}).predicted; }
  [[nodiscard]] const Correction& correction() const { return correction_; }

  void add(const Proposal& proposal, Result estimate);
  // Corrects every candidate by a run of one, or without a run, rules it out. The first run must
  // be at the current settings.
  void observe(const Proposal& proposal, std::optional<Result> run);

 private:
  [[nodiscard]] Result whole_command(const Candidate& it) const;

  Corrector corrector_;
  Correction correction_;
  Candidates candidates_;
};

}  // namespace gcsim
