// The program's threads, and what they have allocated.
#pragma once

#include <map>

#include "runtimes/hotspot/guest/vm/layout.hpp"
#include "traces/units.hpp"

namespace gcsim::record::hotspot {

// A thread is known from its start to its end, and so can be read outside a safepoint.
class Threads {
 public:
  explicit Threads(const Layout& layout) : layout_(layout) {}

  void started(Pointer thread) { at_last_count_.try_emplace(thread); }
  void ended(Pointer thread) {
    if (at_last_count_.erase(thread) > 0) by_ended_threads_ += allocated_by(thread);
  }

  // In objects, without what is wasted at the ends of TLABs.
  [[nodiscard]] Bytes allocated() const {
    Bytes total = by_ended_threads_;
    for (const auto& known : at_last_count_) total += allocated_by(known.first);
    return total;
  }

  // How many threads have allocated at least that much since the last call.
  std::size_t count_busy(Bytes least) {
    std::size_t busy = 0;
    for (auto& [thread, before] : at_last_count_) {
      const Bytes now = allocated_by(thread);
      busy += now >= before + least;
      before = now;
    }
    return busy;
  }

 private:
  // A running thread may take another TLAB between the loads, which then counts as empty.
  [[nodiscard]] Bytes allocated_by(Pointer thread) const {
    const auto field = [&](std::size_t offset) {
      return *reinterpret_cast<const volatile Pointer*>(thread + offset);
    };
    const Pointer retired = field(layout_.allocated_bytes);
    const Pointer start = field(layout_.tlab_start);
    const Pointer top = field(layout_.tlab_top);
    const bool steady = start != 0 && top >= start && start == field(layout_.tlab_start);
    return Bytes{retired + (steady ? top - start : 0)};
  }

  const Layout& layout_;
  std::map<Pointer, Bytes> at_last_count_;
  Bytes by_ended_threads_;
};

}  // namespace gcsim::record::hotspot
