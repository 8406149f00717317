// When a JVM collects for its classes. A trace has those collections of the recorded run, each with
// the size of metaspace before and after it. A higher threshold leaves some out, and the classes
// that they unloaded then stay.
#pragma once

#include <algorithm>

#include "traces/event.hpp"

namespace gcsim::hotspot {

class Metaspace {
 public:
  explicit Metaspace(Bytes threshold) : threshold_(threshold) {}

  // Beyond what the recorded run had.
  [[nodiscard]] Bytes garbage() const { return garbage_; }
  void unload_classes() { garbage_ = {}; }

  bool needs_collection(const Event& recorded) {
    const Bytes after{recorded.amount};
    const Bytes before = std::max(Bytes{recorded.limit}, after);
    if (before + garbage_ >= threshold_) return true;
    garbage_ += before - after;
    return false;
  }

 private:
  Bytes threshold_;
  Bytes garbage_;
};

}  // namespace gcsim::hotspot
