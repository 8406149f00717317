// What the user wants of a setting.
#pragma once

#include <array>

#include "sim/result.hpp"

namespace gcsim {

// Limits that the user did not spell out. They are held against what is expected, with no margin.
struct Guards {
  Figure steady_bytes{};
  Figure peak_bytes{};
  Figure pause_seconds{};
};

struct Goal {
  Figure memory_bytes{};
  Figure pause_seconds{};
  Figure p99_seconds{};
  Figure gc_share{};
  bool least_memory = false;  // or else the least time
  bool same_input = false;    // or else memory is that of a run that goes on for ever
  bool is_open = true;        // gcsim chooses the settings to try, so it guards the other cost too

  // These three are filled in by `around`.
  Guards guards{};
  std::string current_model{};
  Settings current_settings{};

  // For a program whose prediction at its current settings is this.
  [[nodiscard]] Goal around(const Result& current) const;

  [[nodiscard]] bool saves_memory() const { return least_memory || memory_bytes; }
  [[nodiscard]] double bytes_of(const Result& result) const {
    return same_input && !result.window ? result.command_bytes() : result.steady_command_bytes();
  }
  // Above one if a limit or a guard is broken.
  [[nodiscard]] double excess(const Result& result) const;
  [[nodiscard]] double excess_over_guards(const Result& result) const;
  [[nodiscard]] bool allows(const Result& result) const { return excess(result) <= 1; }
  // What is to be least, and what then breaks a tie.
  [[nodiscard]] std::pair<double, double> rank(const Result& result) const;
};

struct LimitKind {
  Figure Goal::*limit;
  std::string_view key;  // in JSON
  std::string_view label;
  std::string_view phrase;  // with a place for the limit
  const FigureSpec& figure;
  const FigureSpec& high;

  // What a run may not have shown: that several processes peak together, or after a window a heap
  // that has filled, and the full collection then.
  [[nodiscard]] double to_come(const Result& predicted) const;
  [[nodiscard]] double extra(const Result& it) const {
    return limit == &Goal::memory_bytes ? it.memory.extra_bytes.value_or(0) : 0;
  }
  [[nodiscard]] Figure value(const Result& it) const {
    return figure.of(it) ? *figure.of(it) + extra(it) : Figure();
  }
  // What is held against the limit: a measurement, or what 19 runs in 20 are expected to keep.
  [[nodiscard]] double top(const Result& it) const {
    return high.of(it).value_or(figure.of(it).value_or(0)) + extra(it);
  }
  [[nodiscard]] double excess(const Goal& goal, const Result& it) const {
    return goal.*limit ? top(it) / *(goal.*limit) : 0;
  }
};
const std::array<LimitKind, 4>& limit_kinds();

// Whether it is both faster and smaller.
inline bool beats(const Result& one, const Result& other) {
  return one.command_seconds() < other.command_seconds() &&
         one.command_bytes() < other.command_bytes();
}

}  // namespace gcsim
