#include "analysis/report/mmtk_block.hpp"

#include <fmt/format.h>

namespace gcsim {

std::string mmtk_block(const Result& result) {
  if (result.out_of_memory) return "java.lang.OutOfMemoryError (simulated)\n";
  std::string names;
  std::string values;
  const auto column = [&](std::string_view name, Figure value, int decimals) {
    if (!value) return;
    names += fmt::format("{}\t", name);
    values += fmt::format("{:.{}f}\t", *value, decimals);
  };
  column("GC", *result.counts.minor_collections + *result.counts.major_collections, 0);
  column("time.mu", 1e3 * *result.time.mutator_seconds, 2);
  column("time.gc", 1e3 * *result.time.gc_seconds, 2);
  column("LLC-misses.mu", result.cache.mutator.last_level, 0);
  column("LLC-misses.gc", result.cache.gc.last_level, 0);
  return fmt::format("{:=^80}\n{}\n{}\nTotal time: {:.2f} ms\n{:-^80}\n",
                     " MMTk Statistics Totals ", names, values, 1e3 * *result.time.total_seconds,
                     " End MMTk Statistics ");
}

}  // namespace gcsim
