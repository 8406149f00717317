#include "runtimes/hotspot/guest/thread_roots.hpp"

#include <span>

namespace gcsim::record::hotspot {

void ThreadRoots::scan() {
  main_stack_.clear();
  others_.clear();
  depth_ = {};
  const Pointer list = load(layout_.thread_list);
  const std::span threads(load<const Pointer*>(list + layout_.threads),
                          load<std::uint32_t>(list + layout_.thread_count));
  // What changes least goes first, since a root that shifts is a change in the trace.
  for (const Pointer thread : threads) {
    const Pointer handle = load(thread + layout_.thread_object);
    if (handle != 0) consider(load(handle), others_);
  }
  for (const Pointer thread : threads) {
    scan_stack(thread, thread == threads.front() ? main_stack_ : others_);
  }
  for (const Pointer thread : threads) scan_handles(thread);
}

void ThreadRoots::scan_stack(Pointer thread, std::vector<Pointer>& roots) {
  const Pointer newest = load(thread + layout_.last_java_sp);
  if (newest == 0) return;
  const Pointer base = load(thread + layout_.stack_base);
  depth_ += Bytes{base - newest};
  for (Pointer at = base - sizeof(Pointer); at >= newest; at -= sizeof(Pointer)) {
    const Pointer word = load(at);
    consider(word, roots);
    if (!objects_.has_narrow_oops()) continue;
    for (const Pointer half : {word >> 32, word}) {
      const Pointer widened = objects_.widen(static_cast<std::uint32_t>(half));
      if (widened != word) consider(widened, roots);
    }
  }
}

void ThreadRoots::scan_handles(Pointer thread) {
  for (const std::size_t field :
       {layout_.vm_result, layout_.pending_exception, layout_.unwinding_exception}) {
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
