// String deduplication. Once a string is old enough, it takes the array of an equal one, and its
// own becomes garbage.
#pragma once

#include <unordered_map>

#include "heap/graph/plan.hpp"

namespace gcsim::hotspot {

template <Meter M>
class SharedStrings {
 public:
  explicit SharedStrings(Kit<M>& kit) : kit_(kit) {}

  void add(Ref string, std::uint64_t contents) {
    if (is_object(string) && graph_[string].slots > 0) young_.push_back({string, contents});
  }

  // After each collection, before the places of what it freed are used again.
  void share() {
    std::erase_if(arrays_, [&](const auto& it) { return is_freed(it.second); });
    std::erase_if(young_, [&](const Candidate& it) {
      if (is_freed(it.string)) return true;
      if (graph_[it.string].is_young() && graph_[it.string].age < age_threshold) return false;
      share(it);
      return true;
    });
  }

 private:
  static constexpr unsigned age_threshold = 3;  // StringDeduplicationAgeThreshold

  struct Candidate {
    Ref string;
    std::uint64_t contents;
  };

  [[nodiscard]] bool is_freed(Ref object) const { return graph_[object].space == Space::freed; }

  void share(const Candidate& it) {
    const Ref own = graph_.slots(it.string)[0];
    if (!is_object(own)) return;
    const Ref shared = arrays_.try_emplace(it.contents, own).first->second;
    if (shared == own) return;
    graph_.slots(it.string)[0] = shared;
    if (!graph_[it.string].is_young()) kit_.barrier.stored(it.string, 0, own);
    kit_.statistics.deduplicated += graph_[own].size();
  }

  Kit<M>& kit_;
  ObjectGraph& graph_ = kit_.graph;
  std::vector<Candidate> young_;
  std::unordered_map<std::uint64_t, Ref> arrays_;  // held weakly
};

}  // namespace gcsim::hotspot
