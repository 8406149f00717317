// A live figure, as a Nagios plugin reports it.
#pragma once

#include "analysis/live/figure.hpp"

namespace gcsim {

// A plugin's exit status, and its one line.
struct NagiosState {
  enum { ok, warning, critical, unknown } status;
  std::string line;
};

// The thresholds are as Nagios spells them. Throws if the figure says nothing of the present.
NagiosState nagios_state(const LiveStatus& figure, std::string_view warning_above,
                         std::string_view critical_above, std::optional<double> max_age_seconds);
NagiosState unknown_state(const std::string& cause);

}  // namespace gcsim
