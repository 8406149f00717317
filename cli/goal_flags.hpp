// The limits of `sweep` and `tune`, and what is to be least within them.
#pragma once

#include "analysis/sweep/goal.hpp"
#include "cli/command.hpp"

namespace gcsim::cli {

class GoalFlags {
 public:
  // Appends them to a command's own.
  std::vector<Option> with(std::vector<Option> options);
  [[nodiscard]] Goal goal() const;

 private:
  std::string memory_;
  std::string pause_;
  std::string p99_;
  std::string share_;
  std::string minimize_ = "time";
};

}  // namespace gcsim::cli
