// The stretch of a server's run that is recorded or measured, and the load that it is under.
#pragma once

#include "cli/command.hpp"
#include "traces/record/target.hpp"

namespace gcsim::cli {

class WindowFlags {
 public:
  // Appends them to a command's own.
  std::vector<Option> with(std::vector<Option> options);
  [[nodiscard]] std::optional<record::Window> window() const;

 private:
  std::string after_, length_, load_;
};

}  // namespace gcsim::cli
