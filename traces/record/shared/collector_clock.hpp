// Lets gcsim read a guest's GC time at any moment, even in the middle of a collection.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

namespace gcsim::record {

// One thread at a time writes, and never waits for the reader.
class CollectorClock {
 public:
  static constexpr pid_t all_threads = 0;

  struct Worker {
    pid_t thread;
    std::int64_t cpu_time;  // its own. All that it uses beyond this is GC time
  };
  struct State {
    std::int64_t counted;  // GC time up to those readings, in nanoseconds
    std::size_t worker_count;
    std::array<Worker, 512> workers;

    void add(Worker worker) {
      if (worker_count < workers.size()) workers[worker_count++] = worker;
    }
  };

  // `list_workers` adds each thread that now works for the collector.
  template <class List>
  void set(std::int64_t counted, List list_workers) {
    const std::uint64_t version = version_.load(std::memory_order_relaxed);
    version_.store(version + 1, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_release);
    state_.counted = counted;
    state_.worker_count = 0;
    list_workers(state_);
    version_.store(version + 2, std::memory_order_release);
  }

  // Absent if it changed meanwhile.
  [[nodiscard]] std::optional<State> get() const {
    const std::uint64_t version = version_.load(std::memory_order_acquire);
    const State state = state_;
    std::atomic_thread_fence(std::memory_order_acquire);
    if (version % 2 == 1 || version != version_.load(std::memory_order_relaxed)) return {};
    return state;
  }

 private:
  std::atomic<std::uint64_t> version_;  // odd during a change
  State state_;
};

}  // namespace gcsim::record
