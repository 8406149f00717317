// A finished sweep or tuning.
#pragma once

#include "analysis/advice/container.hpp"
#include "analysis/advice/verification.hpp"
#include "analysis/sites/site.hpp"

namespace gcsim {

struct Answer {
  // Of a sweep.
  Answer(std::vector<std::string> swept, SweepResults found);
  // There is advice if there is a best point.
  Answer(SweepResults found, std::optional<Advice> advised);

  // Withdraws the advice if it broke a limit, or if a sweep's was clearly slower.
  void add(Verification real);
  // Withdraws a line that changes what the command does.
  void rule_out(Result current, std::vector<std::string> why);
  // Takes out the figures that plain runs do not tell.
  void rest_on_plain_runs(std::string why);
  // Of a sweep that ran nothing.
  [[nodiscard]] bool gain_is_vague() const;
  [[nodiscard]] bool awaits_a_run() const {
    return (results.needs_a_run || results.start_decides) && !verification;
  }
  // At the current settings: measured if it was, or else predicted.
  [[nodiscard]] Result current_run() const {
    return measured.empty() ? results.current.whole() : measured.front();
  }
  // The best point for this input alone, if that is clearly better than the advice.
  [[nodiscard]] std::optional<std::size_t> for_this_input() const;
  // For the line, or for the current settings if they are to be kept.
  [[nodiscard]] std::optional<ContainerSize> container() const;
  // Those of the advice that may be shown. A container needs one for the current settings too.
  [[nodiscard]] PasteLines lines() const;

  std::vector<std::string> traces;     // none, after tuning
  std::vector<std::string> processes;  // the executables that it is about
  SweepResults results;
  std::vector<std::size_t> frontier;
  std::optional<Advice> advice;
  std::optional<Verification> verification;
  std::vector<Result> measured;       // each setting that was run, the current one first
  std::vector<Site> sites;            // after tuning: those with the most to gain
  std::vector<std::string> left_out;  // a sentence on each line that changed what the command does
  std::string without_trace;          // sentences on why plain runs had to do, if they had
  Warnings warnings;
};

}  // namespace gcsim
