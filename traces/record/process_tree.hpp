// A command and all that it starts, also what detaches. See keeper/protocol.hpp for how.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>

#include "traces/record/target.hpp"
#include "traces/record/tree_census.hpp"

namespace gcsim::record {

// Where a file that is installed with gcsim lies.
std::filesystem::path helper_path(std::string_view name);

// gcsim's own, with `variable` in place of any of its name.
std::vector<std::string> environment_with(const std::string& variable = "");

struct TreePlan {
  std::vector<std::string> command;
  std::vector<std::string> environment = environment_with();
  Streams streams{};
  bool is_in_background = false;  // in a process group of its own, which Ctrl-C does not reach
  // Ends what is left once gcsim is done with it, or dies. Zero lets that run on.
  int ending_signal = 0;
  const WindowTimes* window = nullptr;
};

class ProcessTree {
 public:
  // Throws if the command cannot be started.
  explicit ProcessTree(TreePlan plan);
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;
  ~ProcessTree();

  [[nodiscard]] pid_t command() const { return command_; }
  // The command's wait status, if it ends within so long.
  [[nodiscard]] std::optional<int> status(std::chrono::nanoseconds patience = {}) const;
  // Whether no process is left within so long.
  [[nodiscard]] bool is_gone(std::chrono::nanoseconds patience = {}) const;
  // Whether the command has ended, and nothing that it left has worked for so long.
  [[nodiscard]] bool has_rested(Nanoseconds time) const;

  // Returns once all are gone. SIGTERM and then SIGKILL follow for those that stay.
  void end(int signal);

  // Stops them all while `meanwhile` runs. Returns how long that was, which is not counted.
  Nanoseconds hold(const std::function<void()>& meanwhile);

  void single_out(pid_t process);
  [[nodiscard]] TreeUse use_around(std::span<const Watched> watched);
  [[nodiscard]] OtherProcesses started_by(std::span<const Watched> watched);

 private:
  void follow();
  void ask(int signal) const;

  int ending_signal_;
  int socket_ = -1;
  pid_t keeper_ = 0;
  pid_t command_ = 0;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::optional<TreeCensus> census_;
  std::optional<int> status_;
  bool is_gone_ = false;
  std::thread follower_;
};

}  // namespace gcsim::record
