#include "traces/record/launch.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "traces/error.hpp"
#include "traces/record/diagnose.hpp"
#include "traces/record/signal_relay.hpp"
#include "traces/record/turns.hpp"
#include "traces/record/window_keeper.hpp"
#include "traces/warnings.hpp"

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

std::string as_listed(const fs::path& process) { return '/' + process.filename().string() + '/'; }

}  // namespace

Launch::Launch(Target target, GuestLibraries guests)
    : target_(std::move(target)), guests_(guests), channels_(max_processes) {
  std::string names;
  for (const std::string& process : target_.processes) names += as_listed(process);
  session().names.assign(names);
  session().flags.assign(target_.flags);
}

std::vector<std::string> Launch::environment() const {
  const std::string preload = "LD_PRELOAD=";
  const std::string session = std::string(session_variable) + '=';
  std::vector<std::string> variables = environment_with(target_.variable);
  if (guests_.empty()) return variables;
  std::erase_if(variables, [&](const std::string& it) { return it.starts_with(session); });
  const auto found = std::ranges::find_if(
      variables, [&](const std::string& variable) { return variable.starts_with(preload); });
  if (found == variables.end()) {
    variables.push_back(preload + preload_list(guests_));
  } else {
    found->insert(preload.size(), preload_list(guests_) + ':');
  }
  variables.push_back(session + channels_.path());
  return variables;
}

// Any other is waited for only while it works, since it may be a daemon.
bool Launch::awaits(const Channel& channel) const {
  const bool window_will_close =
      target_.window && (target_.window->seconds || !target_.window->load.empty());
  return is_first(channel) || (!channel.is_fork && !target_.processes.empty()) || window_will_close;
}

int Launch::run(const std::function<void(Channel&)>& watch,
                const std::function<void()>& after_window) {
  using namespace std::chrono_literals;
  WindowKeeper window(target_, session().window);
  SignalRelay relay;
  tree_.emplace(TreePlan{target_.command, environment(), target_.streams, false,
                         target_.is_a_trial() ? SIGTERM : 0,
                         target_.window ? &session().window : nullptr});
  relay.aim_at(session().command = tree_->command());

  Timeline timeline;
  bool window_is_done = !after_window || target_.ends_with_window();
  for (bool is_last_round = false; !is_last_round;) {
    session().arrival.wait(target_.turns != nullptr ? 1ms : 5ms);
    const bool was_gone = tree_->is_gone();
    if (tree_->status()) relay.command_has_ended();
    for (Channel* channel : channels_.arrivals()) {
      any_opened_ = true;
      tree_->single_out(channel->process);
      channels_.serve(*channel, watch);
    }
    const std::vector<const Channel*> watched = channels_.in_service();
    try {
      window.advance(watched.empty() ? tree_->command() : watched.front()->process);
    } catch (const Error&) {
      tree_->end(SIGTERM);  // or the readers would wait for ever
      channels_.wait_for_readers();
      throw;
    }
    if (!was_gone && target_.turns != nullptr && target_.turns->is_over()) {
      const Nanoseconds held = tree_->hold([&] { target_.turns->pass(); });
      timeline.start += held;
      if (timeline.left_alone != never) timeline.left_alone += held;
      relay.aim_at(tree_->status() ? 0 : tree_->command());
    }
    if (any_opened_ && watched.empty() && window.has_closed() &&
        !std::exchange(window_is_done, true))
      after_window();
    const bool is_waiting = std::ranges::any_of(watched, [&](auto* it) { return awaits(*it); });
    is_last_round =
        was_gone || must_stop(timeline) || (!is_waiting && is_over(window.has_closed(), timeline));
  }
  const std::optional<int> own_status = tree_->status();
  const bool is_stopped = timeline.asked_to_stop != never && !tree_->is_gone();
  window.stop_load();
  if (target_.is_a_trial() || is_stopped) tree_->end(SIGTERM);
  is_leaving_ = true;
  channels_.wait_for_readers();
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

// While no process is being waited for.
bool Launch::is_over(bool window_has_closed, Timeline& timeline) {
  if (window_has_closed && target_.ends_with_window()) return true;
  if (!tree_->status()) return false;
  const bool awaits_server = target_.window && !any_opened_;
  if (window_has_closed || tree_->has_rested(awaits_server ? idle_server : idle_daemon))
    return true;
  timeline.left_alone = std::min(timeline.left_alone, wall_time());
  const Nanoseconds patience = std::max(patience_with_work, timeline.left_alone - timeline.start);
  return left_work_ = !awaits_server && wall_time() - timeline.left_alone > patience;
}

Watched watched_on(const Channel& channel) {
  return {channel.process, std::string(channel.executable.view()),
          std::max(channel.farewell.totals[Flow::cpu_time], channel.cpu_time)};
}

TreeUse Launch::use_around(std::span<const Watched> watched) {
  TreeUse use = tree_->use_around(watched);
  use.others.still_working = left_work_;
  return use;
}

OtherProcesses Launch::others_of(std::span<const Watched> watched) {
  return target_.processes.empty() ? use_around(watched).others : tree_->started_by(watched);
}

Warnings Launch::unmatched_names() {
  Warnings all;
  for (const std::string& name : target_.processes) {
    const std::size_t place = session().names.view().find(as_listed(name));
    if (place == std::string_view::npos || !session().is_matched[place])
      all.push_back(warning::unmatched_process(name));
  }
  return all;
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
