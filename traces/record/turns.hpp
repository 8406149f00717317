// Lets several runs take short turns. The machine's speed drifts over seconds, and then reaches all
// of them alike.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "traces/record/shared/window.hpp"
#include "traces/record/warm_memory.hpp"

namespace gcsim::record {

// Each turn begins with cold caches. See docs/accuracy.md for the experiment.
inline constexpr Nanoseconds turn_length = from_seconds(0.03);

class Turns {
 public:
  // Calls `play` for each run, on a thread of its own, and returns once all have ended. Only one
  // call goes on at a time. If turns are not wanted, the calls follow each other and get null.
  static void take_if(bool wanted, std::size_t runs,
                      const std::function<void(std::size_t, Turns*)>& play);

  // Both are for the one whose turn it is.
  [[nodiscard]] bool is_over() const;
  // Returns when its next turn begins.
  void pass();

 private:
  void await(std::size_t run, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::size_t> queue_;  // the first has the turn
  Nanoseconds began_ = 0;
  WarmMemory memory_;
};

}  // namespace gcsim::record
