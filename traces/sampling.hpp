// Where in its code a program allocated a random sample of its bytes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

// An installed header, so it finds the others beside it.
#include "units.hpp"

namespace gcsim {

// Frames are numbered from 0, in order of appearance.
struct SourceFrame {
  std::string function;
  std::string file{};      // empty if it is not known
  std::uint32_t line = 0;  // likewise zero
  bool standard = false;   // of the language's own library

  // A stack may begin with a frame such as "new byte[]", which names what was allocated.
  static constexpr std::string_view type_prefix = "new ";
  [[nodiscard]] bool is_type() const { return function.starts_with(type_prefix); }

  friend bool operator==(const SourceFrame&, const SourceFrame&) = default;
};

// Stacks are numbered from 1, and 0 is the empty one. They share their innermost frames, since a
// deep one is cut off at the other end.
struct StackLink {
  std::uint32_t frame = 0;   // the outermost
  std::uint32_t callee = 0;  // the stack of all the others

  friend bool operator==(const StackLink&, const StackLink&) = default;
};

struct SampledObject {
  std::uint32_t object = 0;  // counted from 1 within its epoch, or 0 if it died there
  std::uint32_t stack = 0;
  Bytes weight;  // the allocation that it stands for

  friend bool operator==(const SampledObject&, const SampledObject&) = default;
};

// Of one epoch, with the frames and stacks that are new in it.
struct Sampling {
  std::vector<SourceFrame> frames;
  std::vector<StackLink> stacks;
  std::vector<SampledObject> samples;

  [[nodiscard]] bool empty() const { return frames.empty() && stacks.empty() && samples.empty(); }
  void clear() {
    frames.clear();
    stacks.clear();
    samples.clear();
  }

  friend bool operator==(const Sampling&, const Sampling&) = default;
};

inline constexpr std::size_t max_stack_frames = 128;

}  // namespace gcsim
