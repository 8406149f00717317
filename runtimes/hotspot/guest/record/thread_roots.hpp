// What the threads hold at a safepoint. Outside compiled frames, stacks are scanned conservatively:
// a word counts if it is the address of an object, whole or compressed. A compaction shows up the
// words that the JVM does not take for roots, such as dead locals, since it leaves them behind.
#pragma once

#include <vector>

#include "runtimes/hotspot/guest/record/compiled_frames.hpp"
#include "runtimes/hotspot/guest/record/shadow.hpp"

namespace gcsim::record::hotspot {

class ThreadRoots {
 public:
  ThreadRoots(const HeapLayout& layout, const Objects& objects, const Shadow& shadow)
      : layout_(layout), objects_(objects), shadow_(shadow) {}

  void scan();
  void compaction_begins();
  void compaction_ended(const std::function<Pointer(Pointer)>& moved);

  // The oldest thread's stack, from its oldest frame.
  [[nodiscard]] const std::vector<Pointer>& main_stack() const { return main_stack_; }
  [[nodiscard]] const std::vector<Pointer>& others() const { return others_; }
  // Of all the stacks together, as a collection scans them all.
  [[nodiscard]] Bytes depth() const { return depth_; }

 private:
  // A place in a stack, and what it points to.
  using Word = std::pair<Pointer, Pointer>;

  [[nodiscard]] std::span<const Pointer> threads() const;
  template <class Visit>
  void for_each_word(Pointer thread, Visit visit) const;
  [[nodiscard]] std::vector<Word> words_into_heap() const;
  void scan_stack(Pointer thread, std::vector<Pointer>& roots);
  void scan_handles(Pointer thread);
  void consider(Pointer word, std::vector<Pointer>& roots) const {
    if (is_object(shadow_.id_of(word))) roots.push_back(word);
  }

  const HeapLayout& layout_;
  const Objects& objects_;
  const Shadow& shadow_;
  CompiledFrames frames_{layout_};
  std::vector<Pointer> main_stack_;
  std::vector<Pointer> others_;
  Bytes depth_;
  std::vector<Word> stale_;  // sorted
  std::vector<Word> still_stale_;
  std::vector<Word> before_compaction_;
};

}  // namespace gcsim::record::hotspot
