// What is reachable at each boundary of a trace.
#pragma once

#include <numeric>
#include <vector>

#include "heap/lifetimes/life.hpp"

namespace gcsim {

class LiveCurve {
 public:
  void add_boundary() { changes_.emplace_back(); }

  void add(const Life& life) {
    const Bytes size = to_bytes(Words{life.words});
    changes_[life.birth] += size;
    if (life.death != Life::forever) changes_[life.death] -= size;
  }

  // The first is before any epoch.
  [[nodiscard]] std::vector<Bytes> sizes() const {
    std::vector<Bytes> sums(changes_.size());
    std::partial_sum(changes_.begin(), changes_.end(), sums.begin());
    return sums;
  }

 private:
  std::vector<Bytes> changes_{Bytes{}};  // decreases wrap around
};

}  // namespace gcsim
