// Note [witness]. A signal for the whole process group, such as Ctrl-C, reaches the command by
// itself, and must not be passed on as well. Nothing tells gcsim how a signal was addressed. So an
// idle process waits in the same group, and passes on only those that it did not get too.
#include "traces/record/signal_relay.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <csignal>
#include <cstring>
#include <tuple>

#include "traces/error.hpp"

namespace gcsim::record {
namespace {

bool is_wanted = false;
std::atomic<bool> is_relaying = false;
std::atomic<pid_t> command = 0;
constexpr pid_t starting = -1;
std::atomic<std::uint64_t> early = 0;  // a bit for each signal that came while it was starting
int to_witness = -1;

// A signal for the group may end the command before gcsim has seen its own copy. That must not cost
// the trace, so for a moment a signal only keeps another command from starting.
constexpr std::chrono::milliseconds grace{200};
std::atomic<std::chrono::steady_clock::time_point> command_ended;
std::atomic<int> deferred = 0;
std::atomic<int> asked_to_stop = 0;

struct Arrival {
  pid_t command;
  int signal;
  bool queued;
  sigval value;
};

// Stopping is left to job control, which addresses the group.
sigset_t relayed_signals() {
  sigset_t all;
  sigemptyset(&all);
  for (const int it : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGABRT,
                       SIGWINCH, SIGCONT, SIGURG, SIGPWR, SIGIO})
    sigaddset(&all, it);
  for (int it = SIGRTMIN; it <= SIGRTMAX; ++it) sigaddset(&all, it);
  return all;
}

// The kernel signals a group's members one after another.
bool is_pending(int signal) {
  constexpr timespec patience{0, 10'000'000};
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, signal);
  return sigtimedwait(&one, nullptr, &patience) == signal;
}

[[noreturn]] void witness(int from_gcsim) {
  prctl(PR_SET_NAME, "signal relay");  // out of the reach of `pkill gcsim`
  dup2(from_gcsim, STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  for (Arrival it{}; read(STDIN_FILENO, &it, sizeof it) == sizeof it;) {
    const bool has_it = is_pending(it.signal) && getpgid(it.command) == getpgrp();
    if (has_it || it.command == 0) continue;
    it.queued ? sigqueue(it.command, it.signal, it.value) : kill(it.command, it.signal);
  }
  _exit(0);
}

// It keeps the signals blocked, and ends when gcsim does.
void start_witness() {
  std::array<int, 2> ends{};
  const pid_t process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process < 0) throw Error("cannot start a process: {}", std::strerror(errno));
  if (process == 0) witness(ends[0]);
  to_witness = ends[1];  // the other end stays open, so that no write raises SIGPIPE
}

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  const int saved = errno;
  const Arrival arrival{command, signal, info->si_code == SI_QUEUE, info->si_value};
  const bool harmless = signal == SIGWINCH || signal == SIGCONT || signal == SIGURG;
  if (signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM)
    asked_to_stop = signal;
  if (arrival.command == starting) {
    early |= std::uint64_t{1} << (signal - 1);
  } else if (harmless || (arrival.command != 0 && info->si_pid != getpid())) {
    std::ignore = write(to_witness, &arrival, sizeof arrival);
  } else if (is_relaying && (signal == SIGINT || signal == SIGTERM)) {
    // The run ends what its command has left.
  } else if (info->si_pid != getpid() &&
             std::chrono::steady_clock::now() < command_ended.load() + grace) {
    deferred = signal;
  } else {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  errno = saved;
}

// The command inherits a signal that is ignored.
void handle(const sigset_t& signals, const struct sigaction& wanted) {
  for (int it = 1; it <= SIGRTMAX; ++it) {
    struct sigaction now {};
    if (sigismember(&signals, it) == 1 && sigaction(it, nullptr, &now) == 0 &&
        now.sa_handler != SIG_IGN)
      sigaction(it, &wanted, nullptr);
  }
}

}  // namespace

void start_relaying_signals() { is_wanted = true; }

SignalRelay::SignalRelay() {
  if (!is_wanted) return;
  if (deferred != 0) std::raise(deferred);
  const sigset_t signals = relayed_signals();
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &signals, &before);
  if (to_witness < 0) start_witness();
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  handle(signals, action);
  is_relaying = true;
  command = starting;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

SignalRelay::~SignalRelay() {
  command_has_ended();
  is_relaying = false;
}

void SignalRelay::aim_at(pid_t process) {
  is_relaying = is_wanted;  // another run of the same round may have ended
  command = process;
  for (std::uint64_t waiting = early.exchange(0); waiting != 0; waiting &= waiting - 1) {
    const Arrival arrival{process, std::countr_zero(waiting) + 1, false, {}};
    std::ignore = write(to_witness, &arrival, sizeof arrival);
  }
}

void SignalRelay::command_has_ended() {
  if (command != 0) command_ended = std::chrono::steady_clock::now();
  command = 0;
}

int stop_request() { return asked_to_stop; }

}  // namespace gcsim::record
