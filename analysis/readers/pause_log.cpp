#include "analysis/readers/pause_log.hpp"

#include <cmath>

#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {

void PauseLog::name_collector(std::string_view name) {
  if (!name.empty() && name != collector_) collector_ = name;
}

// A line that has lost its uptime may still have a date, which is decades away from it.
Figure PauseLog::on_first_clock(Figure time) const {
  constexpr double ten_years = 3e8;
  return time && first_time_ && std::abs(*time - *first_time_) > ten_years ? Figure() : time;
}

void PauseLog::note_time(Figure seconds) {
  if (!seconds) return;
  constexpr double disorder = 0.01;  // stamps are rounded, and threads race to write them
  if (*seconds + disorder < last_pause_time_) {
    restarted_ = true;
    stalls_.restart_clock();
  }
  if (!first_time_) first_time_ = seconds;
  last_pause_time_ = seconds;
  last_time_ = std::max(last_time_, *seconds);
}

void PauseLog::note_heap(std::string_view sizes) {
  const std::size_t arrow = sizes.rfind("->");
  if (arrow == std::string_view::npos) return;
  sizes.remove_prefix(arrow);
  sizes = take_word(sizes);
  if (!skip_past(sizes, "(")) return;
  const std::string_view capacity = take_until(sizes, ')');
  if (capacity.empty()) return;
  const std::size_t unit = std::string_view("BKMG").find(capacity.back());
  const Figure count = decimal(capacity.substr(0, capacity.size() - 1));
  if (!count || unit == std::string_view::npos) return;
  peak_heap_ = std::max(peak_heap_.value_or(0), std::ldexp(*count, 10 * static_cast<int>(unit)));
}

void PauseLog::Sum::add(std::string_view cause, double own_seconds) {
  constexpr std::size_t max_causes = 64;  // HotSpot has about half as many
  ++count;
  seconds += own_seconds;
  const auto known = std::ranges::find(causes, cause, &Tally::value_type::first);
  if (known != causes.end()) {
    ++known->second;
  } else if (!cause.empty() && causes.size() < max_causes) {
    causes.emplace_back(cause, 1);
  }
}

// The span of the log must hold every pause and stall, and all must be of one process.
void PauseLog::note_event(double seconds, Figure end) {
  if (seconds < 0 || seconds > 1e6) throw Error("a pause of {} seconds is not possible", seconds);
  if (first_source_.empty()) first_source_ = source_;
  several_sources_ |= !source_.empty() && source_ != first_source_;
  ends_unstamped_ = !end;
  starts_unstamped_ |= !end && !first_time_;
  if (!end) return;
  first_time_ = std::min(first_time_.value_or(*end), *end - seconds);
  last_time_ = std::max(last_time_, *end);
}

void PauseLog::add(const LoggedPause& pause) {
  const Figure end = on_first_clock(pause.end);
  note_event(pause.seconds, end);
  note_time(end);
  const double own = std::max(0.0, pause.seconds - pause.nested_seconds);
  const double young = std::clamp(pause.young_seconds.value_or(0), 0.0, own);
  if (pause.young_seconds) sums_.front().add(pause.cause, young);
  sums_.at(static_cast<std::size_t>(pause.scope)).add(pause.cause, own - young);
  ++pauses_;
  separate_waits_ += pause.nested_seconds == 0;
  nested_ += pause.seconds - own;
  longest_ = std::max(longest_, pause.seconds);
  distribution_.add(1, pause.seconds);  // any gap keeps them apart
  if (collector_ == "z" || collector_ == "shenandoah") stalls_.add_pause(own, end);
}

// A thread may write its line long after stamping it, so disorder here is no sign of a new run.
void PauseLog::add_stall(std::string_view thread, double seconds, Figure end) {
  end = on_first_clock(end);
  note_event(seconds, end);
  ++separate_waits_;
  stalls_.add_stall(thread, seconds, end);
}

// The span takes it in, or the share would not be a lower bound.
void PauseLog::add_not_understood(Figure time) {
  ++not_understood_;
  time = on_first_clock(time);
  if (!time) return;
  first_time_ = std::min(first_time_.value_or(*time), *time);
  last_time_ = std::max(last_time_, *time);
}

Reading PauseLog::summarise() {
  if (pauses_ == 0 && stalls_.count() == 0 && not_understood_ > 0) {
    throw Error(
        "no pause in the log could be read, though {} of its lines look like collections: they "
        "were cut or wrapped, or are in a form that gcsim does not know",
        not_understood_);
  }
  Reading reading;
  Result& result = reading.result;
  result.model = collector_ == native_image ? "graalvm" : "hotspot";
  if (!collector_.empty()) result.model += '-' + collector_;
  result.counts.peak_heap_bytes = peak_heap_;
  if (pauses_ > 0 || stalls_.count() == 0) report_pauses(result);

  const auto& [young, full, other, cycle_ends] = sums_;
  const double paused = young.seconds + full.seconds + other.seconds + cycle_ends.seconds;
  reading.details = {{"paused_seconds", paused}, {"other_pauses", other.count + cycle_ends.count}};
  if (nested_ > 0) reading.details.emplace_back("nested_seconds", nested_);
  const double lost = paused + stalls_.report(reading);
  result.time.gc_seconds = lost;
  reading.verdict = "Times are elapsed, not CPU time. " + what_counts();
  report_share(reading, paused, lost);
  report_gaps(reading);
  return reading;
}

std::string PauseLog::what_counts() const {
  if (collector_ == "z") return "GC time is when the program was paused or a thread was stalled.";
  if (collector_ != "shenandoah") return "GC time is the pauses only.";
  return "GC time is the pauses, and the pacing of threads if the log has it (-Xlog:gc+stats).";
}

void PauseLog::report_pauses(Result& result) {
  const auto& [young, full, other, cycle_ends] = sums_;
  distribution_.report(result, 0);
  result.pauses.count = pauses_;
  result.pauses.max_seconds = longest_;
  // The concurrent collectors' pauses are not collections.
  if (collector_ == "z" || collector_ == "shenandoah") return;
  if (pauses_ > 0 && young.count + full.count + cycle_ends.count == 0) return;
  result.counts.minor_collections = young.count;
  result.counts.major_collections = full.count + cycle_ends.count;
  result.time.minor_seconds = young.seconds;
  result.time.major_seconds = full.seconds + other.seconds + cycle_ends.seconds;
  result.minor_causes = young.causes;
  result.major_causes = full.causes;
  if (cycle_ends.count > 0) result.major_causes.emplace_back("Marking cycle", cycle_ends.count);
}

void PauseLog::report_share(Reading& reading, double paused, double lost) const {
  const double elapsed = first_time_ ? last_time_ - *first_time_ : 0;
  if (several_sources_) {
    reading.warn(warning::several_sources());
  } else if (restarted_) {
    reading.warn(warning::time_goes_backwards());
  } else if (first_time_ && (starts_unstamped_ || ends_unstamped_)) {
    reading.warn(warning::unstamped_pauses());
  } else if (separate_waits_ > 1 && elapsed > 0 && elapsed >= lost) {
    reading.details.emplace_back("elapsed_seconds", elapsed);
    if (pauses_ > 0) reading.result.time.paused_share = paused / elapsed;
    if (lost > paused) reading.details.emplace_back("held_up_share", lost / elapsed);
  }
}

void PauseLog::report_gaps(Reading& reading) const {
  if (not_understood_ > 0) {
    reading.details.emplace_back("lines_not_understood", not_understood_);
    reading.mark_incomplete(fmt::format(
        "lines that look like collections were not understood ({}): they were cut or wrapped, or "
        "are in a form that gcsim does not know",
        not_understood_));
  }
  if (missing_ > 0) {
    reading.details.emplace_back("missing_collections", missing_);
    reading.mark_incomplete(
        fmt::format("the log skips the ids of some collections ({}): lines were lost", missing_));
  }
}

}  // namespace gcsim::readers
