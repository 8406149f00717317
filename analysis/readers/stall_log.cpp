#include "analysis/readers/stall_log.hpp"

#include <fmt/format.h>

#include "analysis/readers/words.hpp"
#include "analysis/results/format.hpp"

namespace gcsim::readers {

void CoveredTime::add(double start, double end) {
  constexpr std::size_t max_recent = 4096;  // no stall outlasts so many other waits
  auto next = recent_.upper_bound(end);
  while (next != recent_.begin() && std::prev(next)->second >= start) {
    const auto [other_start, other_end] = *std::prev(next);
    seconds_ -= other_end - other_start;
    start = std::min(start, other_start);
    end = std::max(end, other_end);
    next = recent_.erase(std::prev(next));
  }
  recent_.emplace_hint(next, start, end);
  seconds_ += end - start;
  if (recent_.size() > max_recent) recent_.erase(recent_.begin());
}

void StallLog::add_stall(std::string_view thread, double seconds, Figure end) {
  constexpr std::size_t max_threads = 1024;
  ++stalls_;
  longest_stall_ = std::max(longest_stall_, seconds);
  if (end) {
    paused_or_stalled_.add(*end - seconds, *end);
  } else if (unstamped_by_thread_.size() < max_threads || unstamped_by_thread_.contains(thread)) {
    unstamped_by_thread_[std::string(thread)] += seconds;
  }
}

void StallLog::add_pause(double seconds, Figure end) {
  close_pacing_report();
  paused_since_report_ += seconds;
  if (!end) return;
  paused_.add(*end - seconds, *end);
  paused_or_stalled_.add(*end - seconds, *end);
}

// After each cycle: a heading, and "142 of   444 ms ( 32.0%): main" for each thread and for sums.
bool StallLog::read_pacing(std::string_view line) {
  if (line.ends_with("Allocation pacing accrued:")) {
    close_pacing_report();
    return in_pacing_report_ = true;
  }
  if (!in_pacing_report_ || !has(line, " ms (") || !has(line, "%): ")) return false;
  const Figure ms = whole(last_word(line.substr(0, line.find(" of "))));
  if (ms && !has(line, "%): <")) most_paced_thread_ = std::max(most_paced_thread_, *ms / 1e3);
  return true;
}

// A thread's delay includes any pause that fell in it, and the report does not say when it was.
void StallLog::close_pacing_report() {
  if (!in_pacing_report_) return;
  paced_ += std::max(0.0, most_paced_thread_ - paused_since_report_);
  most_paced_thread_ = paused_since_report_ = 0;
  in_pacing_report_ = false;
}

void StallLog::restart_clock() {
  paused_.restart_clock();
  paused_or_stalled_.restart_clock();
}

double StallLog::report(Reading& reading) {
  close_pacing_report();
  double stalled = 0;
  if (stalls_ > 0) {
    stalled = std::max(0.0, paused_or_stalled_.seconds() - paused_.seconds());
    for (const auto& [thread, seconds] : unstamped_by_thread_) stalled = std::max(stalled, seconds);
    reading.details.emplace_back("stalls", stalls_);
    reading.details.emplace_back("stalled_seconds", stalled);
    reading.details.emplace_back("longest_stall_seconds", longest_stall_);
  }
  if (unstamped_by_thread_.size() > 1 || (!unstamped_by_thread_.empty() && paused_.seconds() > 0)) {
    reading.lower_bound = true;
    reading.warn(warning::unstamped_stalls());
  }
  if (paced_ > 0) {
    reading.lower_bound = true;
    reading.details.emplace_back("paced_seconds", paced_);
    reading.warn(warning::pacing(format_seconds(paced_)));
  }
  return stalled + paced_;
}

}  // namespace gcsim::readers
