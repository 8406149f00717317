// Adds up the CPU time and the memory of a tree of processes. Total CPU time is the kernel's own.
// The rest comes from looks at the tree, which miss a process that lives for a few milliseconds.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "traces/metadata.hpp"
#include "traces/record/keeper/protocol.hpp"
#include "traces/record/shared/process_table.hpp"

namespace gcsim::record {

// A process that a trace or a measurement is of.
struct Watched {
  pid_t id;
  std::string executable;    // it is no longer that process once it has run another
  Nanoseconds cpu_time = 0;  // at least
  Bytes peak{};              // of resident memory, if it is known
};

// In the window if there is one, except that memory is also of the time before.
struct TreeUse {
  std::size_t processes = 0;
  double cpu_seconds = 0;
  double wall_seconds = 0;
  Bytes peak;
  OtherProcesses others;                // than the watched ones
  std::vector<Bystander> bystanders{};  // the largest of those, in seconds of wall_time
};

class TreeCensus {
 public:
  TreeCensus(pid_t keeper, const WindowTimes* window) : descendants_(keeper), window_(window) {}

  // Returns how long to wait before the next.
  Nanoseconds look();
  void note_end(const News& news);
  // Of the wall clock, during which the tree was stopped.
  void leave_out(Nanoseconds time) {
    opened_ += time;
    last_busy_ += time;
  }
  // From now on nothing is counted.
  void close() { is_closed_ = true; }
  // Keeps its figures apart after it has ended.
  void single_out(pid_t process) {
    Member& it = members_[process];
    it.is_singled_out = true;
    it.offset.reset();  // an earlier weighing lacks what gcsim's library takes from now on
  }

  [[nodiscard]] Nanoseconds last_busy() const { return last_busy_; }
  [[nodiscard]] TreeUse use_around(std::span<const Watched> watched) const;
  // As far as it was seen.
  [[nodiscard]] OtherProcesses started_by(std::span<const Watched> watched) const;

 private:
  using ByName = std::map<std::string, Nanoseconds>;

  struct Member {
    std::string executable;
    bool is_fork = false;
    bool is_singled_out = false;
    bool is_alive = false;
    pid_t parent = 0;  // the first, before any adoption
    Nanoseconds cpu_time = 0;
    Nanoseconds before_window = 0;
    ByName below;  // the CPU time of its descendants that have ended
    Bytes kernel_peak;
    std::optional<Bystander> seen;
    // What the tree held besides it: when its peak last rose, and at most.
    Bytes beside_peak, most_beside;
    // The tree's memory less the kernel's figure for it, while nothing has ended since the
    // weighing.
    std::optional<double> offset;

    [[nodiscard]] std::string name() const;
    [[nodiscard]] Nanoseconds counted() const { return cpu_time - before_window; }
  };

  void count_cpu_time(std::span<const ProcessState> states);
  void retire(pid_t process);
  void open_window();
  void take_sizes(std::span<const ProcessState> states);
  void follow_peaks(std::span<const ProcessState> states);
  void weigh(std::span<const ProcessState> states);
  [[nodiscard]] std::vector<pid_t> ancestors_of(const Member& member) const;

  Descendants descendants_;
  const WindowTimes* window_;
  std::map<pid_t, Member> members_;
  ByName retired_;
  std::size_t processes_ = 0;
  Nanoseconds reaped_ = 0;  // by the keeper
  Nanoseconds unreaped_ = 0;
  Nanoseconds before_window_ = 0;
  Nanoseconds opened_ = wall_time();
  Nanoseconds last_busy_ = opened_;
  Nanoseconds last_change_ = opened_;  // in who is there
  Nanoseconds next_weighing_ = 0, next_urgent_weighing_ = 0;
  Nanoseconds window_opens_ = never;
  Bytes peak_;
  Bytes largest_reaped_;
  Bytes rough_size_, most_weighed_;    // of all at the last look, and the most at any weighing
  std::vector<Bystander> bystanders_;  // that have ended
  bool is_closed_ = false;
};

}  // namespace gcsim::record
