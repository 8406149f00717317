// What a run's collector cost, whether predicted or measured. What is not known is absent.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "traces/collection.hpp"
#include "traces/metadata.hpp"
#include "traces/warnings.hpp"

namespace gcsim {

using Figure = std::optional<double>;
using Tally = std::vector<std::pair<std::string, double>>;

struct Result {
  enum class Kind : std::uint8_t { predicted, measured };

  enum class Engine : std::uint8_t { none, exact, fast };
  static constexpr std::array engine_names{"", "exact", "fast"};

  Kind kind = Kind::predicted;
  Engine engine = Engine::none;  // of a prediction
  [[nodiscard]] bool is_exact() const { return engine == Engine::exact; }
  [[nodiscard]] const char* engine_name() const {
    return engine_names.at(static_cast<std::size_t>(engine));
  }
  std::string model;
  std::vector<std::string> command;
  std::string arguments_digest;             // as in a trace's header
  Settings settings;                        // in force at the end of the run
  std::vector<std::string> set_by_program;  // those that it changed as it ran, or tried to

  struct Window {
    double after_seconds, seconds;  // on the wall clock
    bool heap_still_grows;
    // The predicted pause of a full collection that is to come, and the same if it is to be one of
    // the longest 1%.
    double coming_max_seconds = 0, coming_p99_seconds = 0, coming_delay_seconds = 0;
    double written_per_second = 0;  // measured: bytes, to files and sockets
  };
  std::optional<Window> window;  // memory is then the most within it
  RunEnd end;
  Origin origin;  // of the measurement or the recording
  // The amount of work then depends on how fast the program ran.
  [[nodiscard]] bool is_open_ended() const { return window || end.cause != RunEnd::exit; }
  [[nodiscard]] double memory_in_the_long_run() const {
    return std::max(memory.peak_resident_bytes, memory.steady_resident_bytes).value_or(0);
  }

  bool out_of_memory = false;  // the figures are then of the run up to that point
  bool near_out_of_memory = false;

  struct {
    Figure minor_collections, major_collections, major_slices, compactions;
    Figure allocated_bytes, promoted_bytes, peak_heap_bytes;
    Figure lost_references;  // to objects that the model had freed
  } counts;

  // CPU time. Major time is the sum of the three after it.
  struct {
    Figure gc_seconds, minor_seconds, major_seconds;
    Figure slice_seconds, explicit_seconds, compaction_seconds;
    Figure barrier_seconds, mutator_seconds, total_seconds, gc_share;
    Figure paused_share;  // of the wall clock, where `gc_share` is of CPU time
    Figure paused_share_high;
    Figure gc_share_low, gc_share_high, total_seconds_low, total_seconds_high;
  } time;

  struct {
    Figure instructions, cycles;  // the collector's
    Figure mutator_instructions, mutator_cycles;
  } work;

  struct Misses {
    Figure l1, l2, last_level, tlb;
  };
  struct {
    Misses gc, mutator;
  } cache;

  // A minor collection and the slice that follows it at once are one pause. MMU is the least
  // share of any window of that length that is left to the program.
  struct PauseFigures {
    Figure count, p50_seconds, p90_seconds, p99_seconds, max_seconds;
    Figure mmu_1ms, mmu_10ms, mmu_100ms, mmu_1s;
    Figure delay_seconds;  // that one in 100 of the moments is from the end of its pause
    Figure p99_seconds_high, max_seconds_high, delay_seconds_high;
  };
  PauseFigures pauses;

  struct {
    Figure peak_resident_bytes, minor_heap_bytes, peak_off_heap_bytes;
    Figure steady_resident_bytes;  // the peak, were it to go on for ever with its most live data
    Figure heap_in_use_bytes;      // outside the nursery at the end, garbage included
    Figure peak_resident_bytes_low, peak_resident_bytes_high;
    // What a limit must hold too: a higher peak before the window, and the other processes.
    Figure extra_bytes;
    // Where the heap has a limit: that, what is resident once all of it is used, the live data that
    // it could hold, and what the compiler has been seen to take on top.
    Figure heap_limit_bytes, full_heap_bytes, live_room_bytes, compiler_peak_bytes;
    Figure deduplicated_bytes;
  } memory;

  // Predicted of a fork: the collector's resident memory at its start, and how much of that it
  // never writes.
  struct {
    double bytes = 0, unwritten_bytes = 0;
  } inherited;

  // Of several processes: what they take if their peaks meet. A run that took less may have been
  // lucky, so no run corrects it.
  double bytes_if_peaks_meet = 0;

  // The command and all that it started. Memory is the most at one time, also before a window.
  struct {
    Figure processes, cpu_seconds, wall_seconds, peak_resident_bytes;
  } tree;
  std::optional<OtherProcesses> others;
  Tally watched;  // if it is of several processes: how many of each executable, the main one first

  // What gains and limits are judged on.
  [[nodiscard]] double command_seconds() const {
    return tree.cpu_seconds.value_or(time.total_seconds.value_or(0) +
                                     (others ? others->total_seconds() : 0));
  }
  [[nodiscard]] double steady_command_bytes() const {
    return memory_in_the_long_run() + memory.extra_bytes.value_or(0);
  }
  [[nodiscard]] double command_bytes() const {
    return memory.peak_resident_bytes.value_or(0) + memory.extra_bytes.value_or(0);
  }
  // A server's work is told by what it allocates.
  [[nodiscard]] Figure bytes_per_second() const {
    if (!window || !counts.allocated_bytes || !(tree.wall_seconds > 0.0)) return {};
    return *counts.allocated_bytes / *tree.wall_seconds;
  }
  // Of the command's CPU time.
  [[nodiscard]] Figure cpu_share() const {
    if (!others || !(time.total_seconds > 0.0)) return {};
    return std::max(0.0, 1 - others->total_seconds() / command_seconds());
  }

  Tally minor_causes;
  Tally major_causes;
  Tally work_units;
  Tally activity_seconds;  // a flat profile

  // A part of the run. Its own result has counts and times only.
  struct Part;
  std::vector<Part> phases;
  std::vector<Part> domains;  // if there were several

  // Of a measurement of several runs: half the range of the middle runs, by "section.key".
  std::size_t runs = 0;
  std::map<std::string, double, std::less<>> spread;

  Warnings warnings;

  // A predicted window may end before the nursery is full, and then tells nothing of the pauses.
  [[nodiscard]] bool misses_its_pauses() const {
    return window && kind == Kind::predicted && counts.minor_collections == 0.0 &&
           counts.major_collections == 0.0;
  }
  [[nodiscard]] bool still_grows() const { return window && window->heap_still_grows; }
};

struct Result::Part {
  std::string name;
  Result result;
};

enum class Measure : std::uint8_t { count, bytes, seconds, share };

enum class Section : std::uint8_t { counts, time, work, cache, pauses, memory, tree };
inline constexpr std::array section_names{"counts", "time",   "work", "cache",
                                          "pauses", "memory", "tree"};

// How the figures of several processes make that of their workload. A sum also grows with the work.
enum class Combining : std::uint8_t { sum, most, least, by_time, unknown };

struct FigureSpec {
  Section section;
  std::string_view key;
  Measure measure;
  Combining combining;
  Figure& (*locate)(Result&);

  [[nodiscard]] Figure& of(Result& result) const { return locate(result); }
  [[nodiscard]] Figure of(const Result& result) const {
    return locate(const_cast<Result&>(result));
  }
  [[nodiscard]] std::string section_name() const {
    return section_names.at(static_cast<std::size_t>(section));
  }
  [[nodiscard]] std::string path() const { return section_name() + '.' + std::string(key); }
};

// Every figure of a Result, so that printing, reading and comparing need not list them again.
const std::vector<FigureSpec>& figure_specs();
const FigureSpec& figure_spec(std::string_view key);

inline void scale_figures(std::initializer_list<Figure*> figures, double factor) {
  for (Figure* figure : figures) {
    if (*figure) **figure *= factor;
  }
}

// As if the program had gone on in the same way until it had allocated so much.
Result on_equal_work(Result result, double allocated_bytes);

// So that a result is the same after a trip through JSON.
void round_counts(Result& result);

// Fills in each kind of collection's time, the sums and the share.
void set_times(Result& result, const std::array<double, collection_kinds>& collections,
               double mutator);

}  // namespace gcsim
