// Makes a running JVM's young generation act as a tiny one that promotes every survivor, and gives
// it back. The JVM has long since copied these from its flags.
#pragma once

#include <algorithm>
#include <utility>

#include "runtimes/hotspot/guest/vm/serial_heap.hpp"

namespace gcsim::record::hotspot {

class BorrowedEden {
 public:
  // The JVM was started with the recorder's threshold for large arrays, by which its field is
  // known. It then gets the user's.
  BorrowedEden(const HeapLayout& layout, Bytes recorders_threshold, Bytes users_threshold)
      : layout_(layout),
        recorders_words_(to_words(recorders_threshold).count),
        users_words_(to_words(users_threshold).count) {
    set_pretenuring(users_words_);
  }

  void take(unsigned tlabs_per_eden) {
    store(heap_.young_generation() + layout_.tenuring_threshold, 0U);
    store(layout_.tlab_refills, tlabs_per_eden);
    set_pretenuring(recorders_words_);
  }

  // If its end is not where it was put, the JVM has resized it.
  void shorten(Bytes size) {
    if (load(end_field_) != short_end_) whole_end_ = load(end_field_);
    const Pointer bottom = load(heap_.eden() + layout_.space_bottom);
    short_end_ = std::min(whole_end_, bottom + std::max(size, heap_.used_in(heap_.eden())).count);
    store(end_field_, short_end_);
  }

  void give_back() {
    if (load(end_field_) == std::exchange(short_end_, 0)) store(end_field_, whole_end_);
    store(layout_.tlab_refills, own_refills_);
    set_pretenuring(users_words_);
  }

 private:
  void set_pretenuring(std::uint64_t words) const {
    if (knows_pretenuring_) store(heap_.young_generation() + layout_.pretenure_words, words);
  }

  const HeapLayout& layout_;
  SerialHeap heap_{layout_};
  std::uint64_t recorders_words_, users_words_;
  bool knows_pretenuring_ =
      load(heap_.young_generation() + layout_.pretenure_words) == recorders_words_;
  unsigned own_refills_ = load<unsigned>(layout_.tlab_refills);
  Pointer end_field_ = heap_.eden() + layout_.space_end;
  Pointer whole_end_ = 0;
  Pointer short_end_ = 0;
};

}  // namespace gcsim::record::hotspot
