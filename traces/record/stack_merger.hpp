// A guest sends each sample's stack whole, numbered within its epoch. Finding those that the trace
// has already is left to gcsim's process, where it costs the program neither time nor memory.
#pragma once

#include <unordered_map>

#include "traces/sampling.hpp"

namespace gcsim::record {

class StackMerger {
 public:
  // Of an epoch that is merged already.
  void adopt(const Sampling& sampling) {
    for (const auto [frame, callee] : sampling.stacks)
      numbers_.emplace(std::uint64_t{frame} << 32 | callee, numbers_.size() + 1);
  }

  // Leaves only the new stacks, and gives the samples the trace's numbers.
  void merge(Sampling& sampling) {
    merged_.assign(1, {});
    std::size_t kept = 0;
    for (const auto [frame, callee] : sampling.stacks) {
      Merged it = merged_.at(callee);
      const std::uint64_t key = std::uint64_t{frame} << 32 | it.number;
      it.is_cut |=
          ++it.depth > frames_up_to_site && numbers_.size() > many && !numbers_.contains(key);
      if (!it.is_cut) {
        const auto [entry, is_new] = numbers_.try_emplace(key, numbers_.size() + 1);
        if (is_new) sampling.stacks[kept++] = {frame, it.number};
        it.number = entry->second;
      }
      merged_.push_back(it);
    }
    sampling.stacks.resize(kept);
    for (SampledObject& sample : sampling.samples) sample.stack = merged_.at(sample.stack).number;
  }

 private:
  // Beyond so many stacks, new ones end near their site.
  static constexpr std::size_t many = 1 << 20;
  static constexpr unsigned frames_up_to_site = 6;

  struct Merged {
    std::uint32_t number = 0;
    unsigned depth = 0;
    bool is_cut = false;
  };

  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;  // by frame and callee
  std::vector<Merged> merged_;
};

}  // namespace gcsim::record
