#include "runtimes/hotspot/guest/record/compiled_frames.hpp"

#include <algorithm>
#include <span>

namespace gcsim::record::hotspot {
namespace {

// A frame of x86-64 ends with its caller's frame pointer and the return address.
constexpr std::size_t word = sizeof(Pointer);
constexpr std::size_t link_size = 2 * word;
constexpr std::size_t frame_pointer = 10;  // among the numbers that the maps give to registers

// HotSpot's UNSIGNED5. From JDK 21 on it avoids zero bytes.
std::uint32_t read_number(Pointer& at, int version) {
  std::uint32_t number = 0;
  for (int shift = 0;; shift += 6) {
    const std::uint32_t byte = load<std::uint8_t>(at++);
    number += (byte - (version >= 21)) << shift;
    if (byte < 192 || shift == 24) return number;
  }
}

}  // namespace

void CompiledFrames::walk(Pointer thread) {
  Frame frame = anchored_at(thread + code_.thread_anchor);
  newest_ = frame.sp;
  base_ = load(thread + layout_.stack_base);
  saved_registers_ = {};
  uses_.assign((base_ - newest_) / slot_size, Use::unknown);
  for (Pointer last = 0; frame.sp > last && is_within(frame.sp); frame = caller_of(frame))
    last = frame.sp;
  for (const Pointer place : saved_registers_) mark_root(place);
}

CompiledFrames::Frame CompiledFrames::anchored_at(Pointer anchor) const {
  const Pointer sp = load(anchor + code_.anchor_sp);
  const Pointer pc = load(anchor + code_.anchor_pc);
  return {sp, load(anchor + code_.anchor_fp), pc != 0 || sp == 0 ? pc : load(sp - word)};
}

CompiledFrames::Frame CompiledFrames::caller_of(const Frame& frame) {
  const Pointer interpreter = load(code_.interpreter);
  const bool interpreted = frame.pc - load(interpreter + code_.interpreter_start) <
                           load<std::uint32_t>(interpreter + code_.interpreter_size);
  if (interpreted || frame.pc == load(code_.return_to_vm)) {
    saved_registers_ = {};
    saved_registers_[frame_pointer] = frame.fp;
    if (frame.fp <= frame.sp || !is_within(frame.fp + link_size)) return {};
    if (interpreted)
      return {load(frame.fp + code_.caller_sp * word), load(frame.fp), load(frame.fp + word)};
    const Pointer call = load(frame.fp + code_.call_from_vm * word);
    return is_within(call) ? anchored_at(call + code_.call_anchor) : Frame{};
  }
  const Pointer blob = blob_at(frame.pc);
  const int words = blob == 0 ? 0 : load<int>(blob + code_.frame_words);
  const Pointer end = frame.sp + words * word;
  if (words < 2 || !is_within(end)) return {};
  const Pointer map = map_at(blob, frame.pc);
  if (map == 0) {
    // It awaits deoptimisation, or is a stub. Any register that was saved for it may be a root.
    for (const Pointer place : saved_registers_) mark_root(place);
  } else {
    const auto first = uses_.begin() + static_cast<long>((frame.sp - newest_) / slot_size);
    std::replace(first, first + words * long{word / slot_size}, Use::unknown, Use::other);
    mark_roots(map, frame.sp);
  }
  if (map == 0 || is_method(blob)) saved_registers_ = {};
  saved_registers_[frame_pointer] = end - link_size;
  return {end, load(end - link_size), load(end - word)};
}

// CodeHeap::find_blob: each segment has a byte that leads back towards its block's start.
Pointer CompiledFrames::blob_at(Pointer pc) const {
  const Pointer heaps = load(code_.heaps);
  for (const Pointer heap : std::span(load<const Pointer*>(heaps + code_.array_data),
                                      load<std::uint32_t>(heaps + code_.array_length))) {
    const Pointer low = load(heap + code_.heap_memory + code_.space_low);
    if (pc < low || pc >= load(heap + code_.heap_memory + code_.space_high)) continue;
    const auto* steps = load<const std::uint8_t*>(heap + code_.segment_map + code_.space_low);
    const int shift = load<int>(heap + code_.segment_shift);
    std::size_t segment = (pc - low) >> shift;
    if (steps[segment] == 0xff) return 0;
    while (steps[segment] > 0) segment -= steps[segment];
    return low + (segment << shift) + code_.block_header;
  }
  return 0;
}

std::string_view CompiledFrames::name_of(Pointer blob) const {
  return load<const char*>(blob + code_.blob_name);
}

// Of stubs, only those that allocate are read. Others may hold arguments that no map lists.
Pointer CompiledFrames::map_at(Pointer blob, Pointer pc) const {
  const Pointer maps = load(blob + code_.blob_maps);
  if (maps == 0 || (!is_method(blob) && name_of(blob).find("new_") == std::string_view::npos))
    return 0;
  const Pointer start = layout_.version >= 25 ? blob + load<int>(blob + code_.blob_code)
                                              : load(blob + code_.blob_code);
  struct Entry {
    std::uint32_t pc, map;
  };
  const std::span entries(reinterpret_cast<const Entry*>(maps + code_.maps_header),
                          load<std::uint32_t>(maps));
  const auto found = std::ranges::lower_bound(entries, pc - start, {}, &Entry::pc);
  if (found == entries.end() || found->pc != pc - start) return 0;
  return maps + code_.maps_header + entries.size_bytes() + found->map;
}

// A map also covers the arguments that lie in its caller's frame.
void CompiledFrames::mark_roots(Pointer map, Pointer sp) {
  enum Type : std::uint32_t { oop, narrow_oop, saved_register, derived_pointer };
  const auto first_slot = load<std::uint32_t>(code_.first_stack_slot);
  const auto place_of = [&](std::uint32_t location) -> Pointer {
    if (location >= first_slot) return sp + (location - first_slot) * slot_size;
    return location < saved_registers_.size() ? saved_registers_[location] : 0;
  };
  Pointer at = map + code_.map_header;
  for (int left = load<int>(map); left > 0; --left) {
    const std::uint32_t entry = read_number(at, layout_.version);
    if (entry % 4 <= narrow_oop) {
      mark_root(place_of(entry / 4));
    } else if (const std::uint32_t saved = read_number(at, layout_.version);
               entry % 4 == saved_register && saved < saved_registers_.size()) {
      saved_registers_[saved] = place_of(entry / 4);
    }
  }
}

void CompiledFrames::mark_root(Pointer place) {
  if (is_within(place)) uses_[(place - newest_) / slot_size] = Use::root;
}

}  // namespace gcsim::record::hotspot
