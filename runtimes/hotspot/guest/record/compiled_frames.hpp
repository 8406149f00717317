// Which words of a stack the JIT compilers' own maps rule out as roots. A compiled frame keeps dead
// locals, and whatever earlier calls left in the slots that it has not used yet.
#pragma once

#include <array>
#include <vector>

#include "runtimes/hotspot/guest/vm/heap_layout.hpp"

namespace gcsim::record::hotspot {

class CompiledFrames {
 public:
  explicit CompiledFrames(const HeapLayout& layout) : layout_(layout) {}

  // At a safepoint. The walk ends at a frame that it does not know, and rules out nothing beyond.
  void walk(Pointer thread);
  // Of four bytes in the stack that was walked last.
  [[nodiscard]] bool may_be_root(Pointer place) const { return use_of(place) != Use::other; }

 private:
  static constexpr std::size_t slot_size = 4;
  enum class Use : std::uint8_t { unknown, root, other };

  struct Frame {
    Pointer sp, fp, pc;
  };

  [[nodiscard]] Use use_of(Pointer place) const { return uses_[(place - newest_) / slot_size]; }
  [[nodiscard]] bool is_within(Pointer place) const { return place >= newest_ && place < base_; }
  [[nodiscard]] Frame anchored_at(Pointer anchor) const;
  [[nodiscard]] Frame caller_of(const Frame& frame);
  [[nodiscard]] Pointer blob_at(Pointer pc) const;
  [[nodiscard]] std::string_view name_of(Pointer blob) const;
  [[nodiscard]] bool is_method(Pointer blob) const { return name_of(blob).ends_with("nmethod"); }
  [[nodiscard]] Pointer map_at(Pointer blob, Pointer pc) const;
  void mark_roots(Pointer map, Pointer sp);
  void mark_root(Pointer place);

  const HeapLayout& layout_;
  const CodeLayout& code_ = layout_.code;
  Pointer newest_ = 0;
  Pointer base_ = 0;
  std::vector<Use> uses_;
  // Where the frames walked so far have put the next one's general registers. Zero for none.
  std::array<Pointer, 64> saved_registers_{};
};

}  // namespace gcsim::record::hotspot
