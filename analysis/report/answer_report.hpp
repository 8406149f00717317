// The answer of a sweep or a tuning, as text and as JSON.
#pragma once

#include "analysis/advice/answer.hpp"

namespace gcsim {

// The text is the first of these, and then the second.
std::string report(const Answer& answer);
std::string sites_report(const Answer& answer);
std::string to_json_text(const Answer& answer);

}  // namespace gcsim
