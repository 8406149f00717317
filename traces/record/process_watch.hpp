// Watches a measured process from outside: for its peak resident memory, with each page counted
// once, and for the figures that it cannot report if it is killed.
#pragma once

#include <optional>
#include <thread>
#include <vector>

#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record {

// The kernel's own peak is exact, unless the process maps memory more than once. For that case a
// thread looks at the process while it has much shared memory.
class ProcessWatch {
 public:
  struct InWindow {
    Bytes peak;
    bool grows;  // still, in the window's second half
    Bytes peak_before;
    double written_per_second;  // to files and sockets
  };

  ProcessWatch(pid_t process, const WindowTimes& window);

  // These end the watch. The first fills in what the process would have at its exit.
  void stand_in_for_exit(Farewell& farewell);
  std::optional<Bytes> peak(const Farewell& farewell);
  std::optional<InWindow> peak_in_window();

 private:
  void watch(const std::stop_token& stop, pid_t process);
  void read_totals(pid_t process);
  void note(const Resident& memory);
  [[nodiscard]] Bytes own_peak(Bytes kernel_peak, Bytes gcsim) const;
  void look_in_window(pid_t process, bool peak_rose);
  void read_output(pid_t process);

  const WindowTimes& window_;
  std::vector<std::pair<Nanoseconds, Bytes>> records_;   // each new peak in it, and its time
  std::vector<std::pair<Nanoseconds, double>> written_;  // at the first look in it, and the last
  Nanoseconds cpu_nanoseconds_ = 0;
  Bytes kernel_peak_;
  Bytes before_window_;
  Resident resident_{};
  Bytes most_seen_;
  Bytes most_repeated_;
  std::jthread thread_;
};

}  // namespace gcsim::record
