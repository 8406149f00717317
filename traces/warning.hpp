// Something that the user should know of a result. Programs go by its code, and people by its text.
#pragma once

#include <string>
#include <vector>

namespace gcsim {

struct Warning {
  std::string code;  // the same in every release
  std::vector<std::string> arguments;
  std::string text;
  bool is_answered_by_a_run = false;  // at that setting

  friend bool operator==(const Warning&, const Warning&) = default;
};
using Warnings = std::vector<Warning>;

}  // namespace gcsim
