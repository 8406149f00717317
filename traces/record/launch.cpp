#include "traces/record/launch.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "traces/error.hpp"
#include "traces/record/diagnose.hpp"
#include "traces/record/signal_relay.hpp"
#include "traces/record/turns.hpp"
#include "traces/record/window_keeper.hpp"

namespace gcsim::record {
namespace {

namespace fs = std::filesystem;

// A process that the command leaves behind belongs to the run until it has been idle for so long.
// A server gets longer to come up.
constexpr Nanoseconds idle_daemon = from_seconds(0.5), idle_server = from_seconds(10);
// One that keeps working is waited for as long as the command took, and at least so long.
constexpr Nanoseconds patience_with_work = from_seconds(10);
// For a command that is asked to stop, before the rest of a trial is too.
constexpr Nanoseconds time_to_stop = from_seconds(2);

std::string descriptor_path(int file) { return fmt::format("/proc/{}/fd/{}", getpid(), file); }

std::string preloadable(const fs::path& path) {
  if (path.string().find_first_of(": ") == std::string::npos) return path;
  // LD_PRELOAD splits at those characters, and has no way to quote them.
  static const int directory = open(path.parent_path().c_str(), O_DIRECTORY | O_CLOEXEC);
  return descriptor_path(directory) / path.filename();
}

std::string preload_list(GuestLibraries guests) {
  std::string list;
  for (const GuestLibrary& guest : guests) {
    const fs::path library = helper_path(guest.file);
    if (fs::exists(library)) list += (list.empty() ? "" : ":") + preloadable(library);
  }
  if (list.empty()) {
    throw Error("{} is missing: this gcsim has no recorder",
                helper_path(guests.front().file).string());
  }
  return list;
}

}  // namespace

Launch::Launch(Target target, GuestLibraries guests)
    : target_(std::move(target)),
      guests_(guests),
      file_(memfd_create("gcsim", MFD_CLOEXEC)),
      channels_(target_.processes.empty() ? 1 : max_processes) {
  const std::size_t size = channel_offset(channels_);
  if (file_ < 0 || ftruncate(file_, static_cast<off_t>(size)) != 0 ||
      (memory_ = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0)) == MAP_FAILED) {
    throw Error("cannot create shared memory: {}", std::strerror(errno));
  }
  session().host.hold();
  std::string names;
  for (const fs::path process : target_.processes) names += '/' + process.filename().string() + '/';
  session().names.assign(names);
  session().flags.assign(target_.flags);
}

Launch::~Launch() {
  tree_.reset();
  session().host.release();
  munmap(memory_, channel_offset(channels_));
  close(file_);
}

Channel& Launch::channel(std::size_t index) {
  return *reinterpret_cast<Channel*>(static_cast<char*>(memory_) + channel_offset(index));
}

std::vector<std::string> Launch::environment() const {
  const std::string preload = "LD_PRELOAD=";
  const std::string session = std::string(session_variable) + '=';
  std::vector<std::string> variables = environment_with(target_.variable);
  std::erase_if(variables, [&](const std::string& it) { return it.starts_with(session); });
  const auto found = std::ranges::find_if(
      variables, [&](const std::string& variable) { return variable.starts_with(preload); });
  if (found == variables.end()) {
    variables.push_back(preload + preload_list(guests_));
  } else {
    found->insert(preload.size(), preload_list(guests_) + ':');
  }
  variables.push_back(session + descriptor_path(file_));
  return variables;
}

int Launch::run(const Watch& watch) {
  using namespace std::chrono_literals;
  WindowKeeper window(target_, session().window);
  SignalRelay relay;
  tree_.emplace(TreePlan{target_.command, environment(), target_.streams, false,
                         target_.is_a_trial() ? SIGTERM : 0,
                         target_.window ? &session().window : nullptr});
  relay.aim_at(session().command = tree_->command());

  std::vector<std::jthread> watchers(channels_);
  std::atomic<std::size_t> watching = 0;
  Timeline timeline;
  for (bool is_last_round = false; !is_last_round;) {
    const bool was_gone =
        tree_->is_gone(opened_ < channels_ || target_.turns != nullptr ? 1ms : 10ms);
    if (tree_->status()) relay.command_has_ended();
    for (std::size_t i = 0; i < std::min<std::size_t>(session().claims, channels_); ++i) {
      if (watchers[i].joinable() || !channel(i).open) continue;
      tree_->single_out(channel(i).process);
      ++opened_;
      ++watching;
      watchers[i] = std::jthread([&, i] {
        watch(channel(i), i);
        channel(i).abandoned = true;
        --watching;
      });
    }
    try {
      window.advance(channel(0).open ? channel(0).process : tree_->command());
    } catch (const Error&) {
      tree_->end(SIGTERM);  // or the watchers would wait for ever
      throw;
    }
    if (!was_gone && target_.turns != nullptr && target_.turns->is_over()) {
      const Nanoseconds held = tree_->hold([&] { target_.turns->pass(); });
      timeline.start += held;
      if (timeline.left_alone != never) timeline.left_alone += held;
      relay.aim_at(tree_->status() ? 0 : tree_->command());
    }
    is_last_round = was_gone || must_stop(timeline) ||
                    (watching == 0 && is_over(window.has_closed(), timeline));
  }
  const std::optional<int> own_status = tree_->status();
  const bool is_stopped = timeline.asked_to_stop != never && !tree_->is_gone();
  window.stop_load();
  if (target_.is_a_trial() || is_stopped) tree_->end(SIGTERM);
  watchers.clear();
  if (is_stopped && own_status.value_or(0) == 0) return W_EXITCODE(0, stop_request());
  if (own_status.value_or(0) == 0 && !window.failure().empty()) throw Error("{}", window.failure());
  return own_status.value_or(0);
}

// A script does not pass a signal on to what it started. Outside a trial, SIGHUP is no request to
// stop: a closed terminal does not end a daemon.
bool Launch::must_stop(Timeline& timeline) const {
  const int signal = stop_request();
  if (signal != SIGINT && signal != SIGTERM && (signal == 0 || !target_.is_a_trial())) return false;
  timeline.asked_to_stop = std::min(timeline.asked_to_stop, wall_time());
  return tree_->status() ||
         (target_.is_a_trial() && wall_time() - timeline.asked_to_stop > time_to_stop);
}

// While no process is being watched.
bool Launch::is_over(bool window_has_closed, Timeline& timeline) {
  if (window_has_closed && target_.ends_with_window()) return true;
  if (!tree_->status()) return false;
  const bool awaits_server = target_.window && opened_ == 0;
  if (window_has_closed || tree_->has_rested(awaits_server ? idle_server : idle_daemon))
    return true;
  timeline.left_alone = std::min(timeline.left_alone, wall_time());
  const Nanoseconds patience = std::max(patience_with_work, timeline.left_alone - timeline.start);
  return left_work_ = !awaits_server && wall_time() - timeline.left_alone > patience;
}

Watched watched_on(const Channel& channel) {
  return {channel.process, std::string(channel.executable.view()),
          channel.farewell.totals[Flow::cpu_time]};
}

TreeUse Launch::use_around(std::span<const Watched> watched) {
  TreeUse use = tree_->use_around(watched);
  use.others.still_working = left_work_;
  return use;
}

OtherProcesses Launch::others_of(const Channel& channel) {
  if (!target_.processes.empty()) return tree_->started_by(channel.process);
  return use_around(std::array{watched_on(channel)}).others;
}

RunEnd Launch::end_of(Channel& channel) const {
  using namespace std::chrono_literals;
  using Reason = Farewell::Reason;
  const Reason reason = channel.farewell.reason;
  if (reason == Reason::failure) return {};
  if (reason == Reason::window || (reason == Reason::none && channel.guest.held()))
    return {RunEnd::window};
  if (reason == Reason::exit) {
    // The status follows the farewell. A JVM, like many servers, turns a signal into one.
    while (channel.guest.held(1s)) {
    }
    // A JVM's main thread ends before the one that exits. Only _exit leaves no status.
    for (auto waited = 0ms;
         !channel.has_exit_status && waited < 5s && kill(channel.process, 0) == 0; waited += 1ms)
      std::this_thread::sleep_for(1ms);
    for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
      if (channel.exit_status == 128 + signal) return {RunEnd::signal, signal};
    }
    return {.status = channel.exit_status};
  }
  // Only the command's own end can be seen.
  const int status = channel.process == tree_->command() ? tree_->status(1s).value_or(0) : 0;
  if (WIFSIGNALED(status)) return {RunEnd::signal, WTERMSIG(status)};
  return {RunEnd::unseen};
}

std::string Launch::explain_absence() {
  if (session().refused) return std::string(session().refusal.view());
  return diagnose(target_, guests_);
}

}  // namespace gcsim::record
