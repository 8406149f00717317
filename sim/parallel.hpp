// Work that is spread over the cores. When a call returns, all of its work has been done.
//
// A plain oneTBB algorithm does not promise that. If a task beside its caller throws, it skips what
// is left and returns as if it had finished, and the caller goes on with results that are not
// there.
#pragma once

#include <oneapi/tbb/parallel_for.h>

#include <functional>

namespace gcsim {

template <class Body>
void for_each_index(std::size_t count, const Body& body) {
  tbb::task_group_context own(tbb::task_group_context::isolated);
  tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner(), own);
}

inline void side_by_side(const std::function<void()>& one, const std::function<void()>& other) {
  for_each_index(2, [&](std::size_t i) { i == 0 ? one() : other(); });
}

}  // namespace gcsim
