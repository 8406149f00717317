// Numbers strings by their contents, so that a trace tells which are equal and not what they say.
#pragma once

#include <unordered_map>

#include "runtimes/hotspot/guest/vm/objects.hpp"

namespace gcsim::record::hotspot {

class StringNumbers {
 public:
  // Absent for any other object, and for a string that is still being made.
  std::optional<std::uint64_t> of(Pointer object, const Objects& objects) {
    const std::optional<std::string_view> contents = objects.string_contents(object);
    if (!contents) return {};
    // Strings that come again later then count as new, which errs towards more memory.
    if (numbers_.size() == most_remembered) numbers_.clear();
    const auto [it, is_new] = numbers_.try_emplace(std::hash<std::string_view>()(*contents), next_);
    next_ += is_new;
    return it->second;
  }

 private:
  static constexpr std::size_t most_remembered = 1 << 22;

  std::unordered_map<std::size_t, std::uint64_t> numbers_;  // by their hash
  std::uint64_t next_ = 0;
};

}  // namespace gcsim::record::hotspot
