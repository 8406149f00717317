#include "traces/record/window_keeper.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

namespace gcsim::record {
namespace {

// A load that fails within this time is taken to have come before the server was ready.
constexpr Nanoseconds false_start = from_seconds(0.5);
constexpr Nanoseconds patience_with_false_starts = from_seconds(10);

}  // namespace

WindowKeeper::WindowKeeper(const Target& target, WindowTimes& times)
    : target_(target), times_(times) {
  times.wanted = target.window.has_value();
  times.opens = times.closes = never;
  if (target.window && target.window->load.empty()) count_from(wall_time());
}

void WindowKeeper::count_from(Nanoseconds origin) {
  const Window& window = *target_.window;
  times_.origin = origin;
  times_.opens = origin + from_seconds(window.after_seconds);
  times_.closes = window.seconds ? times_.opens + from_seconds(*window.seconds) : never;
}

void WindowKeeper::advance(pid_t server) {
  if (!target_.window || target_.window->load.empty()) return;
  if (load_) {
    // It may have put its work in the background.
    const std::optional<int> status = load_->status();
    if (status && (status != 0 || load_->has_rested(from_seconds(1)))) load_ended(*status);
    return;
  }
  if (wall_time() < next_start_) return;
  if (first_start_ == never && !readiness_.is_ready(server)) return;
  first_start_ = std::min(first_start_, wall_time());
  if (!has_worked_) count_from(wall_time());
  // On SIGINT, wrk and its like print their report.
  load_.emplace(TreePlan{.command = {"sh", "-c", target_.window->load},
                         .streams = target_.streams.aside(),
                         .is_in_background = true,
                         .ending_signal = SIGINT});
}

// It runs again until the window opens, and for as long as one of a given length lasts.
void WindowKeeper::load_ended(int wait_status) {
  load_.reset();
  const Nanoseconds now = wall_time();
  const int status =
      WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
  const bool could_not_run = status == 126 || status == 127;
  if (status != 0 && !has_worked_ && !could_not_run && now - times_.origin < false_start &&
      now - first_start_ < patience_with_false_starts) {
    times_.opens = times_.closes = never;
    next_start_ = now + false_start;
    return;
  }
  has_worked_ = true;
  if (status == 0 && (target_.window->seconds || now < times_.opens)) return;
  if (status != 0) failure_ = fmt::format("the command of --load failed with status {}", status);
  times_.closes = std::min<Nanoseconds>(times_.closes, now);
  next_start_ = never;
}

}  // namespace gcsim::record
