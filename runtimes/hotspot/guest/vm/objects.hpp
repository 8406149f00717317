// How Java objects lie in memory (oops/klass.hpp, instanceKlass.hpp and instanceMirrorKlass.hpp).
#pragma once

#include <optional>

#include "runtimes/hotspot/guest/vm/flags.hpp"
#include "runtimes/hotspot/guest/vm/heap_layout.hpp"
#include "traces/units.hpp"

namespace gcsim::record::hotspot {

// ReferenceType, in memory/referenceType.hpp. JDK 21 dropped `other`.
enum class Strength : std::uint8_t { none, other, soft, weak, final, phantom };

struct Shape {
  std::size_t size = 0;
  bool is_array = false;
  bool is_mirror = false;  // a java.lang.Class, which also holds the class's static fields
  Strength strength = Strength::none;
};

class Objects {
 public:
  // `chunk_size` is the offset of that field in a StackChunk, if the JDK has virtual threads.
  Objects(const HeapLayout& layout, const Flags& flags, std::size_t chunk_size)
      : layout_(layout),
        chunk_size_(chunk_size),
        compact_headers_(flags.get("UseCompactObjectHeaders") != 0),
        narrow_oops_(flags.get("UseCompressedOops") != 0),
        narrow_klasses_(flags.get("UseCompressedClassPointers") != 0),
        alignment_(flags.get("ObjectAlignmentInBytes")) {}

  [[nodiscard]] bool has_narrow_oops() const { return narrow_oops_; }
  [[nodiscard]] std::size_t slot_size() const { return narrow_oops_ ? 4 : 8; }
  [[nodiscard]] Pointer widen(std::uint32_t oop) const {
    return oop == 0 ? 0 : oop_base_ + (Pointer{oop} << oop_shift_);
  }
  [[nodiscard]] Pointer target(Pointer slot) const {
    return narrow_oops_ ? widen(load<std::uint32_t>(slot)) : load(slot);
  }
  // Tells apart the targets within any 32 GiB. Null is zero.
  [[nodiscard]] std::uint32_t fingerprint(Pointer slot) const {
    return narrow_oops_ ? load<std::uint32_t>(slot) : static_cast<std::uint32_t>(load(slot) >> 3);
  }

  [[nodiscard]] std::uint32_t fingerprint_of(Pointer object) const {
    return static_cast<std::uint32_t>(narrow_oops_ ? (object - oop_base_) >> oop_shift_
                                                   : object >> 3);
  }
  // The first address from `bottom` on that has it.
  [[nodiscard]] Pointer with_fingerprint(std::uint32_t fingerprint, Pointer bottom) const {
    return bottom +
           (Pointer{fingerprint - fingerprint_of(bottom)} << (narrow_oops_ ? oop_shift_ : 3));
  }

  [[nodiscard]] Pointer klass_of(Pointer object) const {
    if (compact_headers_) return klass_base_ + (load(object) >> 42 << klass_shift_);
    const Pointer field = object + layout_.klass;
    return narrow_klasses_ ? klass_base_ + (Pointer{load<std::uint32_t>(field)} << klass_shift_)
                           : load(field);
  }

  // Calls `visit(first, count)` with each run of slots, in no particular order.
  template <class Visit>
  Shape describe(Pointer object, Visit visit) const {
    const Pointer klass = klass_of(object);
    const auto helper = load<std::int32_t>(klass + layout_.layout_helper);
    if (helper < 0) return describe_array(object, helper, visit);

    Shape shape{.size = static_cast<std::size_t>(helper & ~7),
                .is_mirror = klass == mirror_klass_,
                .strength = strength_of(klass)};
    // The referent is the first field, and the maps leave it out.
    if (shape.strength != Strength::none) visit(object + aligned(header_size_, slot_size()), 1);
    Pointer map = klass + layout_.vtable +
                  sizeof(Pointer) * (load<std::uint32_t>(klass + layout_.vtable_words) +
                                     load<std::uint32_t>(klass + layout_.itable_words));
    for (int left = load<int>(klass + layout_.oop_map_count); left > 0; --left, map += 8) {
      visit(object + load<std::uint32_t>(map), load<std::uint32_t>(map + 4));
    }
    if (shape.is_mirror) {
      visit(object + shape.size, load<std::uint32_t>(object + load<int>(layout_.mirror_statics)));
      shape.size = sizeof(Pointer) * load<std::uint32_t>(object + load<int>(layout_.mirror_words));
    } else if ((helper & 1) != 0 && class_name(object) == "jdk/internal/vm/StackChunk") {
      shape.size = describe_stack(object, shape.size, visit);
    }
    return shape;
  }

  [[nodiscard]] std::size_t size_of(Pointer object) const {
    return describe(object, [](Pointer, std::size_t) {}).size;
  }
  [[nodiscard]] Pointer referent(Pointer reference) const {
    return target(reference + aligned(header_size_, slot_size()));
  }

  // Of a class that inherits no field.
  [[nodiscard]] std::uint64_t long_field(Pointer object, std::size_t index) const {
    return load(object + aligned(header_size_, 8) + 8 * index);
  }

  // Absent for any other object, and for a string that has no array yet.
  [[nodiscard]] std::optional<std::string_view> string_contents(Pointer object) const {
    if (class_name(object) != "java/lang/String") return {};
    Pointer array = 0;
    describe(object, [&](Pointer first, std::size_t) { array = target(first); });
    if (array == 0) return {};
    const std::size_t header =
        load<std::int32_t>(klass_of(array) + layout_.layout_helper) >> 16 & 0xff;
    return std::string_view(reinterpret_cast<const char*>(array + header),
                            load<std::uint32_t>(array + header_size_));
  }

  [[nodiscard]] std::string_view class_name(Pointer object) const {
    const Pointer symbol = load(klass_of(object) + layout_.klass_name);
    return {reinterpret_cast<const char*>(symbol + layout_.symbol_text),
            load<std::uint16_t>(symbol + layout_.symbol_length)};
  }

 private:
  [[nodiscard]] Strength strength_of(Pointer klass) const {
    const auto type = load<std::uint8_t>(klass + layout_.reference_type);
    return static_cast<Strength>(type + (type > 0 && layout_.version >= 21));
  }

  // A parked virtual thread's frames, then a bit for each slot. They count as conservatively as a
  // running thread's. Returns the chunk's size.
  template <class Visit>
  std::size_t describe_stack(Pointer chunk, std::size_t start, Visit visit) const {
    const std::size_t bytes = sizeof(Pointer) * load<std::uint32_t>(chunk + chunk_size_);
    visit(chunk + start, bytes / slot_size());
    return aligned(start + bytes + aligned(bytes / slot_size(), 64) / 8, alignment_);
  }

  static std::size_t aligned(std::size_t size, std::size_t unit) {
    return (size + unit - 1) & ~(unit - 1);
  }

  // The helper's bytes, from the highest: tag, header size, element type, log2 of element size.
  template <class Visit>
  Shape describe_array(Pointer array, std::int32_t helper, Visit visit) const {
    constexpr std::int32_t holds_objects = -2;
    const std::size_t length = load<std::uint32_t>(array + header_size_);
    const std::size_t header = helper >> 16 & 0xff;
    if (helper >> 30 == holds_objects) visit(array + header, length);
    return {.size = aligned(header + (length << (helper & 0x3f)), alignment_), .is_array = true};
  }

  const HeapLayout& layout_;
  std::size_t chunk_size_;
  bool compact_headers_;
  bool narrow_oops_;
  bool narrow_klasses_;
  std::size_t alignment_;
  std::size_t header_size_ = compact_headers_ ? 8 : layout_.klass + (narrow_klasses_ ? 4 : 8);
  Pointer oop_base_ = load(layout_.oop_base);
  int oop_shift_ = load<int>(layout_.oop_shift);
  Pointer klass_base_ = load(layout_.klass_base);
  int klass_shift_ = load<int>(layout_.klass_shift);
  Pointer mirror_klass_ = load(layout_.mirror_klass);
};

}  // namespace gcsim::record::hotspot
