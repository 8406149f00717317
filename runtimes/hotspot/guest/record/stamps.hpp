// Tells where a compacting collection has put each object.
//
// The collector keeps an object's identity hash when it moves the object. So for the length of one
// pause, each old object's number stands in place of its hash or lock, where no thread can see it.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "runtimes/hotspot/guest/record/shadow.hpp"

namespace gcsim::record::hotspot {

class Stamps {
 public:
  explicit Stamps(const Objects& objects) : objects_(objects) {}

  // If this throws, it has changed nothing.
  void apply(const Shadow& shadow);
  // Must follow in the same pause, whatever else has failed. `top` is the old generation's.
  void remove(Pointer top) noexcept;

  // The numbers of the objects that were found again, which lie in that order from the bottom.
  Table<std::uint32_t> take_found() { return std::exchange(found_, {}); }

 private:
  const Objects& objects_;
  Pointer bottom_ = 0;  // zero while there are no stamps
  std::size_t stamped_ = 0;
  Table<std::pair<std::uint32_t, std::uint64_t>> unusual_marks_;
  Table<std::uint32_t> found_;
};

}  // namespace gcsim::record::hotspot
