#include "traces/record/process_tree.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "traces/error.hpp"

namespace gcsim::record {
namespace {

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

void redirect(const Streams& streams, posix_spawn_file_actions_t& files) {
  if (streams.input == Streams::nothing) {
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  } else if (streams.input != STDIN_FILENO) {
    posix_spawn_file_actions_adddup2(&files, streams.input, STDIN_FILENO);
  }
  if (streams.error == Streams::nothing) {
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  } else if (streams.error != STDERR_FILENO) {
    posix_spawn_file_actions_adddup2(&files, streams.error, STDERR_FILENO);
  }
  if (streams.output != STDOUT_FILENO)
    posix_spawn_file_actions_adddup2(&files, streams.output, STDOUT_FILENO);
}

// Returns errno. The keeper has a group of its own, to outlive a SIGKILL for all of gcsim's.
int spawn_keeper(TreePlan& plan, int socket, pid_t& keeper) {
  plan.command.insert(plan.command.begin(), {"keeper", std::to_string(socket),
                                             std::to_string(plan.is_in_background ? 0 : getpgrp()),
                                             std::to_string(plan.ending_signal)});
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, socket);
  redirect(plan.streams, files);
  sigset_t heeded;
  sigemptyset(&heeded);
  // glibc would have the command ignore its own two signals, 32 and 33, which sigaddset refuses.
  constexpr std::uint64_t of_glibc = std::uint64_t{3} << 31;
  std::memcpy(&heeded, &of_glibc, sizeof of_glibc);
  if (plan.is_in_background) sigaddset(&heeded, plan.ending_signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &heeded);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawn(&keeper, helper_path("keeper").c_str(), &files, &attributes,
                                c_strings(plan.command).data(), c_strings(plan.environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

// A keeper that ends with a request unread resets the socket. Its last news comes after that error.
bool receive(int socket, News& news) {
  for (;;) {
    const ssize_t size = recv(socket, &news, sizeof news, 0);
    if (size >= 0 || (errno != EINTR && errno != ECONNRESET)) return size == sizeof news;
  }
}

}  // namespace

// This code lies in bin/gcsim or in lib/libgcsim.so.
std::filesystem::path helper_path(std::string_view name) {
  Dl_info unused{};
  link_map* file = nullptr;
  dladdr1(reinterpret_cast<void*>(&helper_path), &unused, reinterpret_cast<void**>(&file),
          RTLD_DL_LINKMAP);
  const std::filesystem::path own =
      std::filesystem::canonical(*file->l_name == '\0' ? "/proc/self/exe" : file->l_name);
  return own.parent_path().parent_path() / GCSIM_HELPER_DIR / name;
}

std::vector<std::string> environment_with(const std::string& variable) {
  const std::string name = variable.substr(0, variable.find('=') + 1);
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (name.empty() || !std::string_view(*entry).starts_with(name)) variables.emplace_back(*entry);
  }
  if (!name.empty()) variables.push_back(variable);
  return variables;
}

ProcessTree::ProcessTree(TreePlan plan) : ending_signal_(plan.ending_signal) {
  const std::string name = plan.command.front();
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot run {}: {}", name, std::strerror(errno));
  socket_ = ends[0];
  const int error = spawn_keeper(plan, ends[1], keeper_);
  close(ends[1]);
  census_.emplace(keeper_, plan.window);
  News news{News::not_started, 0, ECHILD};
  if (error != 0 || !receive(socket_, news) || news.kind != News::started) {
    close(socket_);
    if (error == 0) waitpid(keeper_, nullptr, 0);
    throw Error("cannot run {}: {}", error != 0 ? helper_path("keeper").string() : name,
                std::strerror(error != 0 ? error : news.status));
  }
  command_ = news.process;
  follower_ = std::thread(&ProcessTree::follow, this);
}

ProcessTree::~ProcessTree() {
  end(ending_signal_);
  follower_.join();
  close(socket_);
  waitpid(keeper_, nullptr, 0);
}

void ProcessTree::follow() {
  for (Nanoseconds next_look = wall_time() + from_seconds(0.002); !is_gone_;) {
    pollfd keeper{socket_, POLLIN, 0};
    const Nanoseconds rest = std::max<Nanoseconds>(next_look - wall_time(), 0);
    const bool has_news = poll(&keeper, 1, static_cast<int>((rest + 999'999) / 1'000'000)) > 0;
    const std::scoped_lock held(mutex_);
    if (News news{}; !has_news) {
      next_look = census_->look() + wall_time();
    } else if (receive(socket_, news)) {
      census_->note_end(news);
      if (news.process == command_ && !status_) status_ = news.status;
    } else {
      is_gone_ = true;
      status_ = status_.value_or(W_EXITCODE(0, SIGKILL));  // someone killed the keeper
    }
    if (has_news) changed_.notify_all();
  }
}

std::optional<int> ProcessTree::status(std::chrono::nanoseconds patience) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return status_.has_value(); });
  return status_;
}

bool ProcessTree::is_gone(std::chrono::nanoseconds patience) const {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, patience, [&] { return is_gone_; });
}

bool ProcessTree::has_rested(Nanoseconds time) const {
  const std::scoped_lock lock(mutex_);
  return is_gone_ || (status_ && wall_time() - census_->last_busy() > time);
}

void ProcessTree::ask(int signal) const {
  const auto request = static_cast<char>(signal);
  send(socket_, &request, 1, MSG_NOSIGNAL);
}

Nanoseconds ProcessTree::hold(const std::function<void()>& meanwhile) {
  ask(SIGSTOP);
  const std::scoped_lock lock(mutex_);  // which holds the census too
  const Nanoseconds since = wall_time();
  meanwhile();
  const Nanoseconds held = wall_time() - since;
  census_->leave_out(held);
  ask(SIGCONT);
  return held;
}

void ProcessTree::end(int signal) {
  std::unique_lock lock(mutex_);
  census_->close();
  ask(signal);
  changed_.wait(lock, [&] { return is_gone_; });
}

void ProcessTree::single_out(pid_t process) {
  const std::scoped_lock lock(mutex_);
  census_->single_out(process);
}

TreeUse ProcessTree::use_around(std::span<const Watched> watched) {
  const std::scoped_lock lock(mutex_);
  if (!is_gone_) census_->look();
  return census_->use_around(watched);
}

OtherProcesses ProcessTree::started_by(std::span<const Watched> watched) {
  const std::scoped_lock lock(mutex_);
  if (!is_gone_) census_->look();
  return census_->started_by(watched);
}

}  // namespace gcsim::record
