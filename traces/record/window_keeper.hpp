// Sets a window's times, and runs its load.
#pragma once

#include "traces/record/process_tree.hpp"
#include "traces/record/readiness.hpp"

namespace gcsim::record {

class WindowKeeper {
 public:
  // Just before the command starts.
  WindowKeeper(const Target& target, WindowTimes& times);

  // To be called every few milliseconds.
  void advance(pid_t server);
  [[nodiscard]] bool has_closed() const { return wall_time() >= times_.closes; }
  void stop_load() { load_.reset(); }
  // Of the load. Empty if there was none.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  void count_from(Nanoseconds origin);
  void load_ended(int wait_status);

  const Target& target_;
  WindowTimes& times_;
  Readiness readiness_;
  std::optional<ProcessTree> load_;
  Nanoseconds next_start_ = 0;
  Nanoseconds first_start_ = never;
  bool has_worked_ = false;
  std::string failure_;
};

}  // namespace gcsim::record
