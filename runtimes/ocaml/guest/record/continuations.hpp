// The stacks of suspended fibers. No barrier guards them, and they cannot change, so each is
// scanned when it is suspended and its values are roots until it is resumed. Like globals, they
// need no look at a minor collection, so they are kept at the end of that area.
#pragma once

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtimes/ocaml/guest/record/roots.hpp"
#include "runtimes/ocaml/guest/vm/runtime.hpp"

namespace gcsim::record::ocaml {

class Continuations {
 public:
  Continuations(const Runtime& runtime, Roots& mirror) : runtime_(runtime), mirror_(mirror) {}

  // It was promoted, or is being resumed.
  void touch(Value continuation) { touched_.push_back(continuation); }

  // At a boundary.
  void update() {
    for (const Value continuation : touched_) rescan(continuation);
    touched_.clear();
    peak_size_ = std::max(peak_size_, size_);
  }

  [[nodiscard]] Bytes peak_size() const { return peak_size_; }

  // A handler that holds a continuation may yet pass it on with more fibers added.
  void watch_those_in(std::span<const Value> stack) {
    if (suspended_.empty()) return;
    for (const Value root : stack) {
      if (tag(header_of(root)) == Tag::continuation && suspended_.contains(root)) touch(root);
    }
  }

  // One that is never resumed is noticed only once the recorded run has freed it. Its pool is
  // still mapped.
  void forget_freed() {
    for (const auto& [continuation, stack] : suspended_) {
      if (tag(header_of(continuation)) != Tag::continuation) touch(continuation);
    }
  }

 private:
  struct Stack {
    std::vector<std::uint32_t> places;
    Bytes size;
  };

  void rescan(Value continuation) {
    auto& [places, size] = suspended_[continuation];
    release(places);
    size_ -= std::exchange(size, Bytes{});
    values_.clear();
    if (tag(header_of(continuation)) == Tag::continuation) {
      runtime_.scan_continuation(continuation, values_);
      size_ += size = runtime_.continuation_size(continuation);
    }
    for (const Value& value : values_) {
      places.push_back(take_place());
      mirror_.update(RootArea::globals, places.back(), {&value, 1});
    }
    if (size == Bytes{}) suspended_.erase(continuation);
  }

  std::uint32_t take_place() {
    if (free_.empty()) {
      free_.push_back(static_cast<std::uint32_t>(mirror_.size(RootArea::globals)));
      mirror_.resize(RootArea::globals, free_.back() + 1);
    }
    const std::uint32_t place = free_.back();
    free_.pop_back();
    return place;
  }

  void release(std::vector<std::uint32_t>& places) {
    for (const std::uint32_t place : places) mirror_.update(RootArea::globals, place, {&unit, 1});
    free_.insert(free_.end(), places.begin(), places.end());
    places.clear();
  }

  const Runtime& runtime_;
  Roots& mirror_;
  std::unordered_map<Value, Stack> suspended_;
  Bytes size_;
  Bytes peak_size_;
  std::vector<Value> touched_;
  std::vector<std::uint32_t> free_;
  std::vector<Value> values_;
};

}  // namespace gcsim::record::ocaml
