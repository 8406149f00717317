#include "traces/record/guest/sample_log.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "traces/event.hpp"

namespace gcsim::record {
namespace {

// A stack has so many frames of the standard library, and then so many from the program's first.
constexpr std::size_t most_library_frames = 4;
constexpr std::size_t most_outer_frames = 16;
// What dies within its epoch costs next to nothing, and needs only its site.
constexpr std::size_t near_outer_frames = 2;

// The size over the chance of being sampled. Rounding to six bits makes weights compress.
Bytes weight_of(Bytes size, Bytes mean_gap) {
  const auto exact =
      static_cast<std::uint64_t>(size.real() / -std::expm1(-size.real() / mean_gap.real()));
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(exact) >> 6, 1);
  return Bytes{(exact + step / 2) / step * step};
}

}  // namespace

Bytes SamplingRate::gap_after(Bytes allocated) const {
  return std::clamp(Bytes{std::bit_floor(allocated.count / samples_per_doubling)}, least_gap,
                    most_gap);
}

void SampleLog::learn(Place place, std::vector<SourceFrame> frames) {
  std::vector<Known*> known;
  for (SourceFrame& it : frames) {
    for (std::string* name : {&it.function, &it.file})
      name->resize(std::min(name->size(), max_name_size));
    known.push_back(&known_.try_emplace({it.function, it.file, it.line}, Known{it}).first->second);
  }
  places_[place] = std::move(known);
}

bool SampleLog::reaches_own_code(std::span<const Place> stack) const {
  return std::ranges::any_of(stack, [&](Place place) {
    return std::ranges::any_of(places_.at(place), [](Known* it) { return !it->frame.standard; });
  });
}

// Of a long way through the library, the start stays, and the call that the program made.
void SampleLog::add(std::uintptr_t handle, Bytes size, Bytes mean_gap,
                    std::span<const Place> stack) {
  const std::size_t first = pending_frames_.size();
  std::size_t outer = 0;
  for (std::size_t i = 0; i < stack.size() && outer < most_outer_frames; ++i) {
    for (Known* it : places_.at(stack[i])) {
      const std::size_t depth = pending_frames_.size() - first;
      if ((depth > 0 && pending_frames_.back() == it) || outer == most_outer_frames) continue;
      if (outer > 0 || !it->frame.standard) ++outer;
      if (outer == 0 && depth == most_library_frames) pending_frames_.pop_back();
      pending_frames_.push_back(it);
    }
  }
  const std::size_t end = pending_frames_.size();
  pending_.push_back({handle, size, weight_of(size, mean_gap), first,
                      end - (outer - std::min(outer, near_outer_frames)), end});
}

void SampleLog::write(const Pending& sample, std::uint32_t object, Sampling& to) {
  const std::size_t end = object == 0 ? sample.end_of_near_frames : sample.end_of_frames;
  std::uint32_t stack = 0;
  for (std::size_t i = sample.first_frame; i < end; ++i) {
    Known& it = *pending_frames_[i];
    if (it.number == unwritten) {
      it.number = frames_written_++;
      to.frames.push_back(it.frame);
    }
    to.stacks.push_back({it.number, stack});
    stack = static_cast<std::uint32_t>(to.stacks.size());
  }
  to.samples.push_back({object, stack, sample.weight});
}

void SampleLog::clear() {
  pending_.clear();
  pending_frames_.clear();
}

}  // namespace gcsim::record
