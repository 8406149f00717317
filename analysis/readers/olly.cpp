#include "analysis/readers/olly.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/readers/words.hpp"
#include "traces/error.hpp"
#include "traces/units.hpp"

namespace gcsim::readers {
namespace {

Figure times(Figure figure, double factor) { return figure ? Figure(*figure * factor) : Figure(); }

bool split_time(Result& result, double total, double gc) {
  if (!(total > 0 && gc >= 0 && gc <= total)) return false;
  result.time.total_seconds = total;
  result.time.gc_seconds = gc;
  result.time.mutator_seconds = total - gc;
  result.time.gc_share = gc / total;
  return true;
}

// Times have two decimals, so in a short run the overhead is the more exact.
double exact_gc_seconds(double cpu, double gc, Figure overhead_percent) {
  if (!overhead_percent || gc > cpu) return gc;
  const double implied = cpu * *overhead_percent / 100, rounding_of_overhead = 1e-4 * cpu;
  const double gap = std::abs(implied - gc);
  if (gap > 0.011 + rounding_of_overhead) {
    throw Error("olly's overhead of {}% is not {} s of {} s: the report is damaged",
                *overhead_percent, gc, cpu);
  }
  return gap > rounding_of_overhead ? implied : gc;
}

void add_olly_times(const OllyRun& run, Reading& reading) {
  const double overhead = run.overhead_percent.value_or(0);
  bool possible = overhead >= 0 && overhead <= 100 && run.wall_seconds.value_or(0) >= 0 &&
                  run.gc_seconds.value_or(0) >= 0 && run.cpu_seconds.value_or(0) >= 0;
  if (possible && run.cpu_seconds && run.gc_seconds) {
    possible =
        split_time(reading.result, *run.cpu_seconds,
                   exact_gc_seconds(*run.cpu_seconds, *run.gc_seconds, run.overhead_percent));
  } else if (possible) {
    reading.result.time.total_seconds = run.cpu_seconds;
    reading.result.time.gc_seconds = run.gc_seconds;
    reading.result.time.gc_share = times(run.overhead_percent, 0.01);
  }
  if (!possible) {
    return reading.warn(warning::impossible_times());
  }
  for (const auto& [name, wall, gc] : run.domains) {
    if (Result own; split_time(own, wall, gc)) {
      reading.result.domains.push_back({name, own});
    } else {
      reading.warn(warning::impossible_domain(name));
    }
  }
}

void add_olly_counts(const OllyRun& run, Reading& reading) {
  auto& counts = reading.result.counts;
  counts.minor_collections = run.minor_collections;
  counts.major_collections = run.major_collections;
  counts.compactions = run.compactions;
  counts.promoted_bytes = times(run.promoted_words, word_size.real());
  Figure total = run.total_words;
  if (!total && run.minor_words && run.major_words && run.promoted_words) {
    total = *run.minor_words + *run.major_words - *run.promoted_words;
  }
  if (total && total < run.minor_words) {
    reading.warn(warning::impossible_allocation());
  } else {
    counts.allocated_bytes = times(total, word_size.real());
  }
}

}  // namespace

void OllyRun::set_latency(double percentile, double ms) {
  if (percentile == 50) p50_ms = ms;
  if (percentile == 90) p90_ms = ms;
  if (percentile == 99) p99_ms = ms;
  // The histogram leaves outliers out, and the stated maximum does not.
  if (percentile == 100) max_ms = std::max(ms, max_ms.value_or(0));
}

bool tells_of_lost_events(std::string_view line) {
  return skip_past(line, "Lost ") && whole(take_word(line)) &&
         take_word(line).starts_with("events");
}

Reading OllyRun::reading(std::uint64_t runs) const {
  Reading reading;
  add_olly_times(*this, reading);
  add_olly_counts(*this, reading);
  auto& pauses = reading.result.pauses;
  pauses.p50_seconds = times(p50_ms, 1e-3);
  pauses.p90_seconds = times(p90_ms, 1e-3);
  pauses.p99_seconds = times(p99_ms, 1e-3);
  pauses.max_seconds = times(max_ms, 1e-3);
  reading.result.memory.peak_resident_bytes = times(resident_kb, 1024);
  for (const auto& [name, figure] : {std::pair{"elapsed_seconds", wall_seconds},
                                     {"mean_pause_seconds", times(mean_ms, 1e-3)},
                                     {"pauses_beyond_histogram", outliers},
                                     {"minor_words", minor_words},
                                     {"forced_major_collections", forced_collections}}) {
    if (figure >= 0.0) reading.details.emplace_back(name, figure.value_or(0));
  }
  if (lost_events) reading.mark_incomplete("olly lost events");
  if (runs > 1) reading.warn(warning::several_runs(runs));
  return reading;
}

}  // namespace gcsim::readers
