// Runs the user's command with gcsim's library loaded into it, and into what it starts.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "traces/record/channels.hpp"
#include "traces/record/ending.hpp"
#include "traces/record/process_tree.hpp"

namespace gcsim::record {

// A runtime's library, which is loaded into every process and acts in those of that runtime.
struct GuestLibrary {
  std::string_view runtime;  // as a user calls it
  std::string_view file;     // among gcsim's helpers. It is absent if it could not be built
  std::string_view needs;    // of a program, if anything
  // Why it never got to work in this ELF executable, or null if that is not of its runtime.
  const char* (*obstacle)(const std::filesystem::path& program, const std::string& image);
  std::string_view greeting;                 // how the runtime's name begins in its traces
  void (*conclude)(const Closing& closing);  // see ending_of
  std::string_view echo{};                   // what the runtime prints before the line's settings
};
using GuestLibraries = std::span<const GuestLibrary>;

Watched watched_on(const Channel& channel);

// The first process that is no fork.
inline bool is_first(const Channel& channel) { return !channel.is_fork && channel.program == 0; }

class Launch {
 public:
  // Without guests, the command runs as it would without gcsim.
  Launch(Target target, GuestLibraries guests);

  Session& session() { return channels_.session(); }

  // Returns the command's wait status, or zero if gcsim ended it. `watch` runs on a thread of its
  // own for each process that takes a channel, and must not throw. This returns once every one of
  // them has. `after_window` is called once they have, if the command runs on. Throws if the load
  // fails.
  int run(const std::function<void(Channel&)>& watch,
          const std::function<void()>& after_window = {});

  // For `watch`: the command is over, and what is still running is no longer waited for.
  [[nodiscard]] bool is_leaving() const { return is_leaving_; }
  // For `watch`, once its guest has stopped sending.
  [[nodiscard]] RunEnd end_of(Channel& channel) const;

  // Of the whole command so far.
  [[nodiscard]] TreeUse use_around(std::span<const Watched> watched);
  [[nodiscard]] Warnings unmatched_names();  // of --process
  // The rest of the command, or if processes were named, only what these started.
  [[nodiscard]] OtherProcesses others_of(std::span<const Watched> watched);

  // Why no process took a channel, and what to do about it.
  [[nodiscard]] std::string explain_absence();

 private:
  struct Timeline {
    Nanoseconds start = wall_time();
    Nanoseconds asked_to_stop = never;
    Nanoseconds left_alone = never;  // the command has ended, and so has all that was watched
  };

  [[nodiscard]] bool awaits(const Channel& channel) const;
  [[nodiscard]] std::vector<std::string> environment() const;
  [[nodiscard]] bool must_stop(Timeline& timeline) const;
  [[nodiscard]] bool is_over(bool window_has_closed, Timeline& timeline);

  Target target_;
  GuestLibraries guests_;
  Channels channels_;
  bool any_opened_ = false;
  std::optional<ProcessTree> tree_;
  std::atomic<bool> left_work_ = false;
  std::atomic<bool> is_leaving_ = false;
};

}  // namespace gcsim::record
