// What a trace says about itself, before and after its records.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// An installed header, so it finds the others beside it.
#include "event.hpp"
#include "units.hpp"
#include "warning.hpp"

namespace gcsim {

// By the runtime's own names, in the runtime's own units.
using Settings = std::map<std::string, std::uint64_t, std::less<>>;

struct TraceHeader {
  std::string runtime;                 // "ocaml-4.13", or "synthetic" or "imported"
  std::vector<std::string> command{};  // by default, only the words that are safe to share
  Settings settings{};                 // in force when the program started
  std::string arguments_digest{};      // of the other words
};

// The share of large buffers that the program never wrote, and that so takes no memory.
struct UnwrittenShares {
  std::array<double, 65> by_size{};  // indexed by the bits in the size

  [[nodiscard]] Bytes written_part(Bytes size) const {
    return size -
           Bytes{static_cast<std::uint64_t>(size.real() * by_size[std::bit_width(size.count)])};
  }
};
struct Unwritten {
  UnwrittenShares heap;  // of direct blocks without pointers
  UnwrittenShares off_heap;
};

// Whether the program changes its collector's settings as it runs, even to what they were.
enum class SelfTuning : std::uint8_t { never, always, unless_environment_does };

// Whether what the program does depends on its collector. If so, a trace holds only for settings
// near the recorded ones.
enum class Steering : std::uint8_t {
  none,
  watches,  // it keeps reading its heap's size, and might act on another figure
  acts,     // it collects or changes settings by that size, or reuses what it holds weakly
};

// What brought a recording or a measurement to its end.
struct RunEnd {
  // `unseen` is a signal whose number is not known, exec or _exit.
  enum Cause : std::uint8_t { exit, window, signal, unseen };
  Cause cause = exit;
  int signal_number = 0;
  int status = 0;  // of an exit

  // Of a signal, seen or not, or of a status other than zero.
  [[nodiscard]] std::string text() const;
};
bool is_crash(int signal_number);
inline constexpr std::array run_end_names{"exit", "window", "signal", "unseen"};

// The stretch of a run that a trace holds, if it does not begin with the process.
struct TraceWindow {
  double after_seconds = 0;  // on the wall clock, as is its length
  double seconds = 0;
  Bytes warm_up;        // allocated by the records before the window event
  Bytes peak_before{};  // of resident memory, as the program ran by itself
};

// Of the peaks of memory by a window's middle and by its end.
inline bool is_still_growing(Bytes halfway, Bytes at_end) { return at_end > halfway * 103 / 100; }

// Of one of several domains, over the whole trace.
struct DomainTotals {
  Bytes allocated;
  Bytes kept;  // of that: outlived its epoch
  double mutator_seconds = 0;
};

inline constexpr const char* unnamed_processes = "brief processes";
inline constexpr const char* forks_of = "forks of ";

// Those of the command that a trace or a measurement is not of.
struct OtherProcesses {
  std::map<std::string, double> cpu_seconds{};  // by executable
  Bytes most_resident{};                        // at one time, beside the process that it is of
  bool only_its_own = false;                    // only what that process started is counted
  bool still_working = false;                   // when gcsim stopped waiting for them

  // Of a later run.
  void operator+=(const OtherProcesses& more) {
    for (const auto& [name, seconds] : more.cpu_seconds) cpu_seconds[name] += seconds;
    most_resident = std::max(most_resident, more.most_resident);
    still_working |= more.still_working;
  }
  [[nodiscard]] double total_seconds() const {
    double sum = 0;
    for (const auto& it : cpu_seconds) sum += it.second;
    return sum;
  }
};

// Where and when a program ran. Both are empty if that is not known.
struct Origin {
  std::string machine{};  // its CPU: a host's name might give its owner away
  std::string date{};     // in UTC

  static Origin here();
  [[nodiscard]] std::string text() const { return date.empty() ? "" : machine + ", " + date; }
};

// What only the end of a recording can tell.
struct TraceEnding {
  bool complete = true;  // false if the trace stops before the program's exit, or its window's end
  std::optional<double> mutator_seconds{};  // CPU time outside the collector and the recorder
  std::optional<Bytes> other_memory{};      // resident, and not managed by the collector
  // What the recorder handled and how long that took, which shows how fast the machine was.
  std::map<std::string, double> recorder{};
  Warnings warnings{};
  Unwritten unwritten{};
  SelfTuning self_tuning = SelfTuning::never;
  Steering steering = Steering::none;
  // Wall time outside the recorder, at the start and after each of some equal parts of the
  // allocation.
  std::vector<double> pace{};
  std::string options{};  // the runtime's other options that advice has to allow for, with commas
  RunEnd end{};
  std::optional<TraceWindow> window{};
  std::vector<DomainTotals> domains{};  // by id
  std::optional<OtherProcesses> others{};
  Origin origin{};
  bool threads_interleave = false;  // several of them allocate, in an order that the schedule sets
  bool is_fork = false;
  Bytes file_memory{};      // of `other_memory`: what every process of its executable shares
  std::string recording{};  // the same in each of the files that one recording wrote
};

// Of one process of a tree. Builds are full of processes that exec, are killed or fail.
void forget_end(TraceEnding& ending);

// Why the recorder gave up while the program ran on. Empty if it did not.
std::string_view cause_of_giving_up(const TraceEnding& ending);

// What the recorder learnt of the program's ways.
inline void copy_traits(const TraceEnding& from, TraceEnding& to) {
  to.unwritten = from.unwritten;
  to.self_tuning = from.self_tuning;
  to.steering = from.steering;
  to.pace = from.pace;
  to.options = from.options;
  to.end = from.end;
  to.window = from.window;
  to.domains = from.domains;
  to.others = from.others;
  to.origin = from.origin;
  to.threads_interleave = from.threads_interleave;
}

// A process's place in a tree.
struct TreeMember {
  std::uint64_t offset = 0, size = 0;   // of its trace
  double from = 0, to = 0;              // seconds, in the recorded run
  std::optional<std::size_t> parent{};  // among the members, if it is a fork of one
  // The share of what its parent allocated after the fork that came before its own end.
  double parent_progress = 0;
};

// A process of a tree that has no trace, such as a linker.
struct Bystander {
  double from, to;
  Bytes peak;  // of its resident memory
};

struct TraceSummary {
  std::uint64_t epochs = 0;
  std::uint64_t objects = 0;  // those with an id
  Bytes young_bytes;
  Bytes direct_bytes;
  TraceEnding ending;

  struct Inherited {
    Bytes young, direct;
  };
  std::optional<Inherited> inherited{};  // allocated by the records before a fork event
  std::vector<TreeMember> members{};     // of a tree
  std::vector<Bystander> bystanders{};
  bool each_alone = false;  // a limit on memory is for each of them

  // Whether the first records only build the heap that the process or its window begins with.
  [[nodiscard]] bool has_prelude() const { return inherited || ending.window; }
  [[nodiscard]] EventKind end_of_prelude() const {
    return inherited ? EventKind::fork : EventKind::window;
  }
  [[nodiscard]] Bytes warm_up() const {
    if (inherited) return inherited->young;
    return ending.window ? std::min(ending.window->warm_up, young_bytes) : Bytes{};
  }
  // By the program, in the stretch that the trace is of.
  [[nodiscard]] Bytes allocated() const { return young_bytes - warm_up() + own_direct_bytes(); }
  [[nodiscard]] Bytes own_direct_bytes() const {
    return direct_bytes - (inherited ? inherited->direct : Bytes{});
  }
};

// The columns that follow the usual ones in a chunk of records.
inline constexpr std::array<std::string_view, 2> extension_names{"sites", "gaps"};
struct Extensions {
  std::size_t count = 0;
  std::array<std::optional<std::size_t>, extension_names.size()> places{};  // of those named above
};

// Throws if the header requires one that is not known.
Extensions parse_extensions(std::string_view header);
std::string to_json_text(const TraceHeader& header);
std::string to_json_text(const TraceSummary& summary);
TraceHeader parse_trace_header(std::string_view json);
TraceSummary parse_trace_summary(std::string_view json);

}  // namespace gcsim
