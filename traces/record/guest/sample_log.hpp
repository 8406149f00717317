// Keeps the stacks of an epoch's sampled allocations until it is known which objects survived, and
// then adds them to it. A StackMerger takes them from there.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "traces/sampling.hpp"

namespace gcsim::record {

// The mean gap between samples doubles with the allocation, so that a short run has enough of them
// and a long one does not pay for more.
struct SamplingRate {
  Bytes least_gap;
  Bytes most_gap;
  std::uint64_t samples_per_doubling;

  [[nodiscard]] Bytes gap_after(Bytes allocated) const;
};

class SampleLog {
 public:
  // What a runtime has for a call in progress, such as a return address.
  using Place = std::uint64_t;

  struct Pending {
    std::uintptr_t handle;  // by which the recorder finds the object again
    Bytes size;
    Bytes weight;
    std::size_t first_frame, end_of_near_frames, end_of_frames;
  };

  [[nodiscard]] bool knows(Place place) const { return places_.contains(place); }
  // Inlining gives a place several frames. Here and in stacks, the innermost comes first.
  void learn(Place place, std::vector<SourceFrame> frames);
  // These two take only places that are known.
  [[nodiscard]] bool reaches_own_code(std::span<const Place> stack) const;
  void add(std::uintptr_t handle, Bytes size, Bytes mean_gap, std::span<const Place> stack);

  [[nodiscard]] std::span<const Pending> pending() const { return pending_; }
  // `object` is as in a SampledObject.
  void write(const Pending& sample, std::uint32_t object, Sampling& to);
  void clear();

 private:
  static constexpr std::uint32_t unwritten = ~0U;

  struct Known {
    SourceFrame frame;
    std::uint32_t number = unwritten;
  };

  std::map<std::tuple<std::string, std::string, std::uint32_t>, Known> known_;
  std::unordered_map<Place, std::vector<Known*>> places_;
  std::uint32_t frames_written_ = 0;
  std::vector<Pending> pending_;
  std::vector<Known*> pending_frames_;
};

}  // namespace gcsim::record
