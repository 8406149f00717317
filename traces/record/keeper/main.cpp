#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <set>
#include <tuple>
#include <utility>

#include "traces/record/keeper/protocol.hpp"
#include "traces/record/shared/process_table.hpp"

namespace gcsim::record {
namespace {

void tell(int gcsim, const News& news) { send(gcsim, &news, sizeof news, MSG_NOSIGNAL); }

// The command gets the signal mask and the SIGCHLD that the keeper inherited.
News start(char** command, pid_t group, const sigset_t& mask) {
  const auto on_children = std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> report{};  // of a failure to start. A successful exec closes it
  const pid_t child = pipe2(report.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child == 0) {
    setpgid(0, group);
    std::signal(SIGCHLD, on_children);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    execvp(command[0], command);
    std::ignore = write(report[1], &errno, sizeof errno);
    _exit(EXIT_FAILURE);
  }
  int error = errno;
  close(report[1]);
  const bool started = child > 0 && read(report[0], &error, sizeof error) <= 0;
  return {started ? News::started : News::not_started, child, error, 0, 0};
}

// Returns whether any child is left.
bool reap(int gcsim) {
  for (;;) {
    siginfo_t ended{};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0) return false;
    if (ended.si_pid == 0) return true;
    News news{News::ended, ended.si_pid, 0, cpu_time_of(ended.si_pid), 0};
    rusage usage{};
    wait4(news.process, &news.status, 0, &usage);
    for (const timeval& it : {usage.ru_utime, usage.ru_stime})
      news.cpu_time += from_seconds(1) * it.tv_sec + 1000 * it.tv_usec;
    news.largest = Bytes{1024} * usage.ru_maxrss;
    tell(gcsim, news);
  }
}

// Each process gets the signal once. One that is started meanwhile, as to clean up, has a second.
void end_by(int signal, int patience_seconds, int gcsim) {
  constexpr int naps_a_second = 500;
  std::set<pid_t> signalled;
  for (int nap = 0; nap < patience_seconds * naps_a_second && reap(gcsim); ++nap) {
    usleep(1'000'000 / naps_a_second);
    if (nap % (naps_a_second / 10) != 0) continue;
    const std::vector<ProcessState> left = Descendants(getpid()).look();
    if (std::ranges::all_of(left, [&](const ProcessState& it) { return it.ignores(signal); }))
      return;
    for (const ProcessState& it : left) {
      if (signal != SIGKILL && (nap % naps_a_second != 0 || !signalled.insert(it.id).second))
        continue;
      kill(it.id, signal);
      kill(it.id, SIGCONT);
    }
  }
}

void end_all(int first_signal, int gcsim) {
  if (first_signal != SIGTERM) end_by(first_signal, 3, gcsim);
  end_by(SIGTERM, 10, gcsim);
  end_by(SIGKILL, 10, gcsim);
}

// A parent is stopped first and continued last, so that it does not find its child stopped.
void hold(int signal, Descendants& descendants) {
  std::set<pid_t> signalled;
  for (std::size_t before = SIZE_MAX;
       std::exchange(before, signalled.size()) != signalled.size();) {
    std::vector<ProcessState> all = descendants.look();
    if (signal == SIGCONT) std::ranges::reverse(all);
    for (const ProcessState& it : all) {
      if (signalled.insert(it.id).second) kill(it.id, signal);
    }
    if (signal == SIGCONT) return;  // only what runs can fork
  }
}

void keep(int gcsim, pid_t group, int signal_if_left, char** command) {
  sigset_t signals, inherited;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, &inherited);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  fcntl(gcsim, F_SETFD, FD_CLOEXEC);
  tell(gcsim, start(command, group, inherited));
  gcsim = dup2(gcsim, STDIN_FILENO);
  closefrom(STDOUT_FILENO);  // or it would hold the command's pipes open
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  std::array<pollfd, 2> sources{{{gcsim, POLLIN, 0}, {signalfd(-1, &signals, 0), POLLIN, 0}}};
  Descendants descendants(getpid());
  while (reap(gcsim)) {
    poll(sources.data(), sources.size(), -1);
    if (signalfd_siginfo it{}; sources[1].revents != 0)
      std::ignore = read(sources[1].fd, &it, sizeof it);
    if (sources[0].revents == 0) continue;
    auto signal = static_cast<char>(signal_if_left);
    recv(gcsim, &signal, 1, MSG_DONTWAIT);
    if (signal == 0) return;
    if (signal != SIGSTOP && signal != SIGCONT) return end_all(signal, gcsim);
    hold(signal, descendants);
  }
}

}  // namespace
}  // namespace gcsim::record

int main(int count, char** words) {
  if (count < 5) return EXIT_FAILURE;
  gcsim::record::keep(std::atoi(words[1]), std::atoi(words[2]), std::atoi(words[3]), words + 4);
}
