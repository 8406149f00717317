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
  Figure container_bytes{};
};

enum class Objective : std::uint8_t { time, memory, delay };
inline constexpr std::array objective_names{"time", "memory", "delay"};

struct Goal {
  Figure memory_bytes{};
  Figure pause_seconds{};
  Figure p99_seconds{};
  Figure gc_share{};
  Figure paused_share{};
  Figure delay_seconds{};
  Objective least = Objective::time;
  bool same_input = false;  // or else memory is that of a run that goes on for ever
  bool is_open = true;      // gcsim chooses the settings to try, so it guards the other cost too

  // These three are filled in by `around`.
  Guards guards{};
  std::string current_model{};
  Settings current_settings{};

  // For a program whose prediction at its current settings is this.
  [[nodiscard]] Goal around(const Result& current) const;

  [[nodiscard]] bool least_memory() const { return least == Objective::memory; }
  [[nodiscard]] bool saves_memory() const { return least_memory() || memory_bytes; }
  [[nodiscard]] bool needs_wall_clock() const {
    return paused_share || delay_seconds || least == Objective::delay;
  }
  [[nodiscard]] bool is_about_pauses() const {
    return pause_seconds || p99_seconds || needs_wall_clock();
  }
  // If so, the answer is a container's limit, which must hold all that the heap may grow to.
  [[nodiscard]] bool sizes_container(const Result& result) const {
    return is_open && saves_memory() && result.memory.full_heap_bytes;
  }
  [[nodiscard]] double bytes_of(const Result& result) const;
  // Zero unless it sizes one.
  [[nodiscard]] Bytes container_limit(const Result& result) const;
  // Above one if a limit or a guard is broken.
  [[nodiscard]] double excess(const Result& result) const;
  // The same without the ranges. It leads a search, which they would hold near what was measured.
  [[nodiscard]] double expected_excess(const Result& result) const;
  [[nodiscard]] double excess_over_guards(const Result& result) const;
  [[nodiscard]] double excess_over_container(const Result& result) const;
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
const std::array<LimitKind, 6>& limit_kinds();

// Of a prediction whose heap has a limit: the rest of its process, less native buffers.
double beside_heap(const Result& it);
// What its compiler takes in some runs and not in others. docs/accuracy.md has the figures.
double compiler_margin(double beside_heap);
double compiler_margin(const Result& it);

// With a full collection that is to come after a window.
inline double delay_to_expect(const Result& it) {
  return std::max(it.pauses.delay_seconds.value_or(0),
                  it.window ? it.window->coming_delay_seconds : 0);
}

// Whether it is both faster and smaller.
inline bool beats(const Result& one, const Result& other) {
  return one.command_seconds() < other.command_seconds() &&
         one.command_bytes() < other.command_bytes();
}

}  // namespace gcsim
