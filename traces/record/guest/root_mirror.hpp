// A copy of the roots as the trace last showed them, so that only changes are recorded. Comparing
// addresses is enough: what was a root at the last boundary cannot have been freed since.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "traces/record/guest/guest.hpp"

namespace gcsim::record {

// `Shadow` gives the id of a value, and `Null` is a value that has none.
template <class Shadow, std::uintptr_t Null>
class RootMirror {
 public:
  using Value = std::uintptr_t;

  RootMirror(const Shadow& shadow, Epoch& epoch) : shadow_(shadow), epoch_(epoch) {}

  [[nodiscard]] std::size_t size(RootArea area) const { return areas_[number(area)].size(); }

  void resize(RootArea area, std::size_t size) {
    if (size > max_roots) throw Failure("the program has more roots than a trace can hold");
    areas_[number(area)].resize(size, Null);
    epoch_.totals.root_counts[number(area)] = static_cast<std::uint32_t>(size);
  }

  void update(RootArea area, std::size_t offset, std::span<const Value> values) {
    Value* known = areas_[number(area)].data() + offset;
    if (std::equal(values.begin(), values.end(), known)) return;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] == known[i]) continue;
      known[i] = values[i];
      epoch_.root_changes.push_back(
          {area, static_cast<std::uint32_t>(offset + i), shadow_.id_of(values[i])});
    }
  }

  // After objects have moved. `moved` gives zero for one that is gone.
  template <class Moved>
  void follow(const Moved& moved) {
    for (std::vector<Value>& area : areas_) {
      for (Value& value : area) {
        if (value != Null) value = moved(value) == 0 ? ~Value{0} : moved(value);
      }
    }
  }

  void replace(RootArea area, std::span<const Value> values) {
    resize(area, values.size());
    update(area, 0, values);
  }

  void release_memory() { areas_ = {}; }

 private:
  static std::size_t number(RootArea area) { return static_cast<std::size_t>(area); }

  const Shadow& shadow_;
  Epoch& epoch_;
  std::array<std::vector<Value>, root_areas> areas_;
};

}  // namespace gcsim::record
