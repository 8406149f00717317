#include "analysis/readers/pause_log.hpp"

#include <chrono>
#include <cmath>

#include "analysis/format.hpp"
#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {

void PauseLog::note_time(Figure seconds) {
  if (!seconds) return;
  constexpr double disorder = 0.01;  // stamps are rounded, and threads race to write them
  restarted_ |= *seconds + disorder < last_time_;
  if (!first_time_) first_time_ = seconds;
  last_time_ = seconds;
}

void PauseLog::note_heap(std::string_view sizes) {
  const std::size_t arrow = sizes.rfind("->");
  if (arrow == std::string_view::npos) return;
  sizes.remove_prefix(arrow);
  if (!skip_past(sizes, "(")) return;
  const std::string_view capacity = take_until(sizes, ')');
  if (capacity.empty()) return;
  const std::size_t unit = std::string_view("BKMG").find(capacity.back());
  const Figure count = decimal(capacity.substr(0, capacity.size() - 1));
  if (!count || unit == std::string_view::npos) return;
  peak_heap_ = std::max(peak_heap_.value_or(0), std::ldexp(*count, 10 * static_cast<int>(unit)));
}

void PauseLog::add(const LoggedPause& pause) {
  constexpr std::size_t max_causes = 64;  // HotSpot has about half as many
  if (pause.seconds < 0 || pause.seconds > 1e6) {
    throw Error("a pause of {} seconds is not possible", pause.seconds);
  }
  Sum& sum = sums_.at(static_cast<std::size_t>(pause.scope));
  ++sum.count;
  sum.seconds += pause.seconds;
  const auto cause = std::ranges::find(sum.causes, pause.cause, &Tally::value_type::first);
  if (cause != sum.causes.end()) {
    ++cause->second;
  } else if (!pause.cause.empty() && sum.causes.size() < max_causes) {
    sum.causes.emplace_back(pause.cause, 1);
  }
  longest_ = std::max(longest_, pause.seconds);
  distribution_.add(1, pause.seconds);  // any gap keeps them apart
  unstamped_ += !pause.end;
  if (pause.end && !first_time_) note_time(*pause.end - pause.seconds);
  note_time(pause.end);
}

Reading PauseLog::summarise() {
  const auto& [young, full, other] = sums_;
  const double count = young.count + full.count + other.count;
  if (count == 0 && unfinished_ > 0) {
    throw Error("no pause in the log has a duration: its lines were cut or wrapped");
  }
  Reading reading;
  Result& result = reading.result;
  result.model = collector_.empty() ? "hotspot" : "hotspot-" + collector_;
  distribution_.report(result, 0);
  result.pauses.count = count;
  result.pauses.max_seconds = longest_;
  result.time.gc_seconds = young.seconds + full.seconds + other.seconds;
  result.counts.peak_heap_bytes = peak_heap_;
  // The concurrent collectors' pauses are not collections.
  if (collector_ != "z" && collector_ != "shenandoah" && (other.count < count || count == 0)) {
    result.counts.minor_collections = young.count;
    result.counts.major_collections = full.count;
    result.time.minor_seconds = young.seconds;
    result.time.major_seconds = full.seconds + other.seconds;
    result.minor_causes = young.causes;
    result.major_causes = full.causes;
  }
  reading.verdict = "Times are elapsed, not CPU time. GC time is the pauses only.";

  const double paused = young.seconds + full.seconds + other.seconds - overlap_;
  reading.details = {{"paused_seconds", paused}, {"other_pauses", other.count}};
  const double elapsed = last_time_.value_or(0) - first_time_.value_or(0);
  if (restarted_) {
    reading.warn("time goes backwards in the log: several runs are added up, and have no share");
  } else if (first_time_ && unstamped_ > 0) {
    reading.warn("some pauses have no time stamp, so there is no share: lines were cut or wrapped");
  } else if (count > 1 && elapsed > 0 && elapsed >= paused) {
    reading.details.emplace_back("elapsed_seconds", elapsed);
    result.time.gc_share = paused / elapsed;
  }
  if (overlap_ > 0) {
    reading.warn(fmt::format(
        "full collections ran inside young pauses, so GC time as logged counts {} twice; "
        "paused_seconds and the share count it once",
        format_seconds(overlap_)));
  }
  if (unfinished_ > 0) {
    reading.lower_bound = true;
    reading.warn(fmt::format(
        "pauses without a duration are left out ({}), so GC time is a lower bound: lines were "
        "cut or wrapped",
        unfinished_));
  }
  return reading;
}

std::string_view cause_in(std::string_view text) {
  constexpr std::string_view kinds[] = {"Normal",        "Mixed",          "Concurrent Start",
                                        "Prepare Mixed", "Concurrent End", "young",
                                        "mixed",         "initial-mark"};
  while (skip_past(text, " (")) {
    const std::size_t close = text.find(')');
    if (close == std::string_view::npos) break;
    const std::string_view group = text.substr(0, close + text.substr(0, close).ends_with('('));
    if (std::ranges::count(kinds, group) == 0) return group;
  }
  return "";
}

Figure date_stamp(std::string_view text) {
  if (text.size() != 28 || text[10] != 'T') return std::nullopt;
  const auto field = [&](std::size_t at, std::size_t size) {
    return static_cast<int>(whole(text.substr(at, size)).value_or(0));
  };
  const std::chrono::sys_days day = std::chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
  const int zone = (text[23] == '-' ? -1 : 1) * (60 * field(24, 2) + field(26, 2));
  const int minutes = 60 * field(11, 2) + field(14, 2) - zone;
  return 86400.0 * static_cast<double>(day.time_since_epoch().count()) + 60.0 * minutes +
         field(17, 2) + field(20, 3) / 1e3;
}

}  // namespace gcsim::readers
