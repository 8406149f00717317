// A finished sweep as text and as JSON.
#pragma once

#include "analysis/sweep/advice.hpp"

namespace gcsim {

// Real runs at the current and at the best settings.
struct Verification {
  Result current;
  Result best;

  [[nodiscard]] Gain gain() const;  // its error is the runs' noise
};

struct Answer {
  Answer(SweepRequest asked, SweepResults found);

  SweepRequest request;
  SweepResults results;
  std::vector<std::size_t> frontier;
  std::optional<Advice> advice;
  std::optional<Verification> verification;
  std::vector<std::string> warnings;
};

std::string report(const Answer& answer);
std::string to_json_text(const Answer& answer);

}  // namespace gcsim
