// What olly gc-stats reports, in its units, whether as text or as JSON.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/readers/reading.hpp"

namespace gcsim::readers {

struct OllyRun {
  Figure wall_seconds, cpu_seconds, gc_seconds, overhead_percent, resident_kb;
  Figure total_words, minor_words, major_words, promoted_words;
  Figure minor_collections, major_collections, forced_collections, compactions;
  Figure mean_ms, p50_ms, p90_ms, p99_ms, max_ms;

  Figure outliers;  // pauses too long for the histogram, and so for the percentiles
  bool lost_events = false;

  struct Domain {
    std::string name;
    double wall_seconds, gc_seconds;
  };
  std::vector<Domain> domains;

  void set_latency(double percentile, double ms);
  // This is the last of `runs` in its file.
  [[nodiscard]] Reading reading(std::uint64_t runs) const;
};

// Whether it is olly's complaint on stderr, which comes before the report.
bool tells_of_lost_events(std::string_view line);

}  // namespace gcsim::readers
