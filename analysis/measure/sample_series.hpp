// A measured run's samples, thinned to a bounded number.
#pragma once

#include <vector>

#include "sim/result.hpp"
#include "traces/record/shared/sample.hpp"

namespace gcsim {

class SampleSeries {
 public:
  void add(const record::Sample& sample);
  // Equal parts of the allocation up to `end`. Between two samples, all is taken to be steady.
  [[nodiscard]] std::vector<Result::Part> slices(const record::Sample& end,
                                                 std::size_t count) const;

 private:
  std::vector<record::Sample> kept_{{}};
  std::uint64_t stride_ = 1;
  std::uint64_t seen_ = 0;
};

}  // namespace gcsim
