// The counters that the JVM keeps for jstat.
#pragma once

#include "runtimes/hotspot/guest/vm/flags.hpp"

namespace gcsim::record::hotspot {

// If the user turned them off, they are kept in private memory.
inline void enable_perf_counters(const Flags& flags) {
  if (flags.get("UsePerfData") != 0) return;
  flags.set("UsePerfData", 1);
  flags.set("PerfDisableSharedMem", 1);
}

// One that this collector lacks is zero, or empty.
class PerfCounter {
 public:
  PerfCounter(const Layout& layout, std::string_view name) {
    const Pointer prologue = load(layout.counters);
    if (prologue == 0) return;
    Pointer entry = prologue + load<int>(prologue + layout.first_counter);
    for (int left = load<int>(prologue + layout.counter_count); left > 0; --left) {
      if (reinterpret_cast<const char*>(entry + load<int>(entry + layout.counter_name)) == name) {
        value_ = entry + load<int>(entry + layout.counter_value);
        return;
      }
      entry += load<int>(entry + layout.counter_size);
    }
  }

  [[nodiscard]] std::int64_t number() const { return value_ == 0 ? 0 : load<std::int64_t>(value_); }
  [[nodiscard]] std::string_view text() const {
    return value_ == 0 ? "" : reinterpret_cast<const char*>(value_);
  }

 private:
  Pointer value_ = 0;
};

}  // namespace gcsim::record::hotspot
