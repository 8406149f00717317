// A finished sweep or tuning, as text and as JSON.
#pragma once

#include "analysis/sites/site.hpp"
#include "analysis/sweep/verification.hpp"

namespace gcsim {

struct Answer {
  // Of a sweep.
  Answer(std::vector<std::string> swept, SweepResults found);
  // There is advice if there is a best point.
  Answer(SweepResults found, std::optional<Advice> advised);

  // Withdraws the advice if it broke a limit, or if a sweep's was clearly slower.
  void add(Verification real);
  [[nodiscard]] bool awaits_a_run() const { return results.needs_a_run && !verification; }
  // Those of the advice that may be shown.
  [[nodiscard]] PasteLines lines() const;

  std::vector<std::string> traces;  // none, after tuning
  SweepResults results;
  std::vector<std::size_t> frontier;
  std::optional<Advice> advice;
  std::optional<Verification> verification;
  std::vector<Result> measured;  // each setting that was run, the current one first
  std::vector<Site> sites;       // after tuning: those with the most to gain
  std::vector<std::string> warnings;
};

std::string report(const Answer& answer);
std::string to_json_text(const Answer& answer);

}  // namespace gcsim
