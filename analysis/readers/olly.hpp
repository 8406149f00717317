// What olly gc-stats reports, in its units, whether as text or as JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/readers/reading.hpp"

namespace gcsim::readers {

struct OllyRun {
  Figure wall_seconds, cpu_seconds, gc_seconds, overhead_percent, resident_kb;
  Figure total_words, minor_words, major_words, promoted_words;
  Figure minor_collections, major_collections, forced_collections, compactions;
  Figure mean_ms, p50_ms, p90_ms, p99_ms, max_ms;

  struct Domain {
    std::string name;
    double wall_seconds, gc_seconds;
  };
  std::vector<Domain> domains;

  void set_latency(double percentile, double ms);
  // This is the last of `runs` in its file.
  [[nodiscard]] Reading reading(std::uint64_t runs) const;
};

}  // namespace gcsim::readers
