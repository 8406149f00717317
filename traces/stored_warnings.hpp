// Warnings in JSON. Files of earlier releases, and text traces, hold only their text.
#pragma once

#include "traces/json_fwd.hpp"
#include "traces/warning.hpp"

namespace gcsim {

// As `warnings`, `warning_codes` and `warning_arguments`.
void put_warnings(Json& out, const Warnings& warnings);
Warnings get_warnings(const Json& in);

// The one place that goes by a warning's words. Text of no known kind gets the code `other`.
Warning warning_with_text(const std::string& text);

// A trace of version 1 says only in words that its program's end was not seen.
bool tells_of_unseen_end(const Warnings& warnings);

}  // namespace gcsim
