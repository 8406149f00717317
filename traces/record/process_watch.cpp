#include "traces/record/process_watch.hpp"

#include <condition_variable>
#include <mutex>
#include <numeric>

#include "traces/record/shared/process_table.hpp"
#include "traces/record/shared/small_file.hpp"

namespace gcsim::record {

ProcessWatch::ProcessWatch(pid_t process, const WindowTimes& window)
    : window_(window),
      thread_([this, process](const std::stop_token& stop) { watch(stop, process); }) {}

void ProcessWatch::watch(const std::stop_token& stop, pid_t process) {
  using Clock = std::chrono::steady_clock;
  constexpr Bytes much_shared_memory{4 << 20};
  constexpr Clock::duration shortest_rest = std::chrono::milliseconds(50);
  constexpr int rest_per_look = 20;  // so that looking takes a twentieth of a core at most
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (!stop.stop_requested()) {
    const Clock::time_point start = Clock::now();
    const Bytes peak = kernel_peak_;
    read_totals(process);
    if (resident_.total == Bytes{} || status_size(process, "RssShmem") > much_shared_memory)
      note(resident_memory(process));
    if (wall_time() >= window_.opens) look_in_window(process, kernel_peak_ > peak);
    if (const Nanoseconds now = wall_time(); now >= window_.opens && now < window_.closes)
      read_output(process);
    const Clock::duration rest = std::max(shortest_rest, rest_per_look * (Clock::now() - start));
    stopped.wait_for(lock, stop, rest, [] { return false; });
  }
}

void ProcessWatch::read_totals(pid_t process) {
  cpu_nanoseconds_ = std::max(cpu_nanoseconds_, cpu_time_of(process));
  kernel_peak_ = std::max(kernel_peak_, status_size(process, "VmHWM"));
}

// The kernel's peak is of the whole run, and tells of the window only if it rises there.
void ProcessWatch::look_in_window(pid_t process, bool peak_rose) {
  if (records_.empty()) {
    note(resident_memory(process));
    before_window_ = own_peak(kernel_peak_, resident_.gcsim);
  }
  const Bytes all = peak_rose && !records_.empty() ? kernel_peak_ : status_size(process, "VmRSS");
  const Bytes own = all - std::min(all, resident_.gcsim + resident_.repeated);
  if (own > (records_.empty() ? Bytes{} : records_.back().second))
    records_.emplace_back(wall_time(), own);
}

void ProcessWatch::read_output(pid_t process) {
  const std::string text =
      read_small_file(("/proc/" + std::to_string(process) + "/io").c_str(), 256);
  constexpr std::string_view label = "wchar:";
  const std::size_t at = text.find(label);
  if (at == text.npos) return;
  if (written_.size() == 2) written_.pop_back();
  written_.emplace_back(wall_time(), std::strtod(&text[at + label.size()], nullptr));
}

std::optional<ProcessWatch::InWindow> ProcessWatch::peak_in_window() {
  thread_ = {};
  if (records_.empty()) return {};
  const Nanoseconds middle = std::midpoint(records_.front().first, wall_time());
  const auto later =
      std::ranges::upper_bound(records_, middle, {}, [](auto it) { return it.first; });
  const Bytes peak = records_.back().second;
  const double written = written_.size() < 2
                             ? 0
                             : (written_[1].second - written_[0].second) /
                                   in_seconds(written_[1].first - written_[0].first);
  return InWindow{peak, is_still_growing(later[-1].second, peak), before_window_, written};
}

void ProcessWatch::stand_in_for_exit(Farewell& farewell) {
  thread_ = {};
  farewell.totals[Flow::cpu_time] = std::max(farewell.totals[Flow::cpu_time], cpu_nanoseconds_);
  farewell.kernel_peak = kernel_peak_;
  farewell.resident = resident_;
}

void ProcessWatch::note(const Resident& memory) {
  if (memory.total > Bytes{}) resident_ = memory;
  most_seen_ = std::max(most_seen_, memory.of_program());
  most_repeated_ = std::max(most_repeated_, memory.repeated);
}

std::optional<Bytes> ProcessWatch::peak(const Farewell& farewell) {
  thread_ = {};
  note(farewell.resident);
  if (farewell.kernel_peak <= farewell.resident.gcsim) return {};
  return own_peak(farewell.kernel_peak, farewell.resident.gcsim);
}

Bytes ProcessWatch::own_peak(Bytes kernel_peak, Bytes gcsim) const {
  const bool kernel_is_right = most_repeated_ * 100 < kernel_peak;
  return kernel_is_right ? kernel_peak - std::min(kernel_peak, gcsim) : most_seen_;
}

}  // namespace gcsim::record
