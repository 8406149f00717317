#include "sim/samples.hpp"

#include <numeric>

namespace gcsim {

using record::Flow;

Result result_of(const record::Sample& sample) {
  const auto count = [&](Flow flow) { return std::max(static_cast<double>(sample[flow]), 0.0); };
  Result result;

  auto& counts = result.counts;
  counts.minor_collections = count(Flow::minor_collections);
  counts.major_collections = count(Flow::major_collections);
  counts.compactions = count(Flow::compactions);
  counts.allocated_bytes =
      word_size.real() * (count(Flow::young_words) + count(Flow::direct_words));
  counts.promoted_bytes = word_size.real() * count(Flow::promoted_words);
  counts.peak_heap_bytes = to_bytes(Words{sample.peak_heap_words}).real();

  std::array<double, collection_kinds> seconds{};
  for (std::size_t i = 0; i < seconds.size(); ++i)
    seconds[i] = 1e-9 * count(record::time_in(static_cast<Collection>(i)));
  set_times(
      result, seconds,
      std::max(0.0, 1e-9 * count(Flow::cpu_time) - std::reduce(seconds.begin(), seconds.end())));
  return result;
}

}  // namespace gcsim
