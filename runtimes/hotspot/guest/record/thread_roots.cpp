#include "runtimes/hotspot/guest/record/thread_roots.hpp"

#include <algorithm>

namespace gcsim::record::hotspot {

std::span<const Pointer> ThreadRoots::threads() const {
  const Pointer list = load(layout_.thread_list);
  return {load<const Pointer*>(list + layout_.threads),
          load<std::uint32_t>(list + layout_.thread_count)};
}

// From the oldest frame, those that point into the old generation.
template <class Visit>
void ThreadRoots::for_each_word(Pointer thread, Visit visit) const {
  const Pointer newest = load(thread + layout_.last_java_sp);
  if (newest == 0) return;
  const auto offer = [&](Pointer place, Pointer target) {
    if (target >= shadow_.bottom() && target < shadow_.top()) visit(Word{place, target});
  };
  for (Pointer at = load(thread + layout_.stack_base) - sizeof(Pointer); at >= newest;
       at -= sizeof(Pointer)) {
    const Pointer word = load(at);
    offer(at, word);
    if (!objects_.has_narrow_oops()) continue;
    for (const Pointer half : {at + 4, at}) {
      const Pointer widened = objects_.target(half);
      if (widened != word) offer(half, widened);
    }
  }
}

std::vector<ThreadRoots::Word> ThreadRoots::words_into_heap() const {
  std::vector<Word> words;
  for (const Pointer thread : threads())
    for_each_word(thread, [&](Word it) { words.push_back(it); });
  std::ranges::sort(words);
  return words;
}

void ThreadRoots::compaction_begins() { before_compaction_ = words_into_heap(); }

// A true root has changed with its object, and so no longer matches what is listed here.
void ThreadRoots::compaction_ended(const std::function<Pointer(Pointer)>& moved) {
  std::erase_if(before_compaction_, [&](const Word& it) {
    return moved(it.second) == it.second && !std::ranges::binary_search(stale_, it);
  });
  stale_ = std::move(before_compaction_);
}

void ThreadRoots::scan() {
  main_stack_.clear();
  others_.clear();
  still_stale_.clear();
  depth_ = {};
  const std::span threads = this->threads();
  // What changes least goes first, since a root that shifts is a change in the trace.
  for (const Pointer thread : threads) {
    for (const std::size_t field : layout_.thread_handles) {
      if (const Pointer handle = load(thread + field); handle != 0) consider(load(handle), others_);
    }
  }
  for (const Pointer thread : threads) {
    scan_stack(thread, thread == threads.front() ? main_stack_ : others_);
  }
  for (const Pointer thread : threads) scan_handles(thread);
  std::ranges::sort(still_stale_);
  stale_.swap(still_stale_);
}

void ThreadRoots::scan_stack(Pointer thread, std::vector<Pointer>& roots) {
  const Pointer newest = load(thread + layout_.last_java_sp);
  if (newest == 0) return;
  depth_ += Bytes{load(thread + layout_.stack_base) - newest};
  frames_.walk(thread);
  for_each_word(thread, [&](Word it) {
    if (!frames_.may_be_root(it.first)) return;
    if (std::ranges::binary_search(stale_, it)) return still_stale_.push_back(it);
    consider(it.second, roots);
  });
}

void ThreadRoots::scan_handles(Pointer thread) {
  for (const std::size_t field : layout_.thread_objects) {
    consider(load(thread + field), others_);
  }
  for (Pointer block = load(thread + layout_.local_handles); block != 0;) {
    const int count = load<int>(block + layout_.handle_count);
    for (int i = 0; i < count; ++i) {
      consider(load(block + layout_.handles + i * sizeof(Pointer)), others_);
    }
    block = count == layout_.handles_per_block ? load(block + layout_.next_handles) : 0;
  }
}

}  // namespace gcsim::record::hotspot
