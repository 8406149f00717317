#include "traces/record/launch.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "traces/error.hpp"
#include "traces/record/diagnose.hpp"
#include "traces/record/signal_relay.hpp"
#include "traces/record/window_keeper.hpp"

namespace gcsim::record {
namespace {

namespace fs = std::filesystem;

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Not posix_spawn, which cannot make the command ignore a signal that gcsim does not.
pid_t spawn(Target target, std::vector<std::string> environment) {
  const std::vector<char*> arguments = c_strings(target.command);
  const std::vector<char*> variables = c_strings(environment);
  const bool ignores_children = keep_exit_statuses();
  std::array<int, 2> report{};  // of a failure to start. A successful exec closes it
  const auto start = [&] {
    if (ignores_children) std::signal(SIGCHLD, SIG_IGN);
    if (target.output == Output::nowhere)
      dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    if (target.output != Output::unchanged) dup2(STDERR_FILENO, STDOUT_FILENO);
    execvpe(arguments[0], arguments.data(), variables.data());
    std::ignore = write(report[1], &errno, sizeof errno);
    _exit(EXIT_FAILURE);
  };
  const pid_t pid = pipe2(report.data(), O_CLOEXEC) == 0 ? fork_with_relay(start) : -1;
  int error = errno;
  if (pid > 0) {
    close(report[1]);
    const bool started = read(report[0], &error, sizeof error) <= 0;
    close(report[0]);
    if (started) return pid;
    wait_for_command();
  }
  throw Error("cannot run {}: {}", target.command.front(), std::strerror(error));
}

std::vector<std::string> environment_of(const Target& target) {
  const std::string_view name =
      std::string_view(target.variable).substr(0, target.variable.find('=') + 1);
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (name.empty() || !std::string_view(*entry).starts_with(name)) variables.emplace_back(*entry);
  }
  if (!name.empty()) variables.push_back(target.variable);
  return variables;
}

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

bool keep_exit_statuses() {
  static const bool was_ignored = std::signal(SIGCHLD, SIG_DFL) == SIG_IGN;
  return was_ignored;
}

fs::path helper_path(std::string_view name) {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / GCSIM_HELPER_DIR / name;
}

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
  session().host_process = getpid();
  std::string names;
  for (const fs::path process : target_.processes) names += '/' + process.filename().string() + '/';
  session().names.assign(names);
  session().flags.assign(target_.flags);
}

Launch::~Launch() {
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
  std::vector<std::string> variables = environment_of(target_);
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
  WindowKeeper keeper(target_, session().window);
  command_ = spawn(target_, environment());
  status_ = std::async(std::launch::async, wait_for_command);

  const bool ends_command = target_.window && target_.window->ends_command;
  std::vector<pid_t> watched;
  std::atomic<std::size_t> done = 0;
  std::vector<std::jthread> watchers(channels_);
  bool running = true;
  while (running && (watched.size() < channels_ || ends_command)) {
    running = !has_ended(watched.size() < channels_ ? 1ms : 10ms);
    for (std::size_t i = 0; i < std::min<std::size_t>(session().claims, channels_); ++i) {
      if (watchers[i].joinable() || !channel(i).open) continue;
      watched.push_back(channel(i).process);
      watchers[i] = std::jthread([&, i] {
        watch(channel(i), i);
        channel(i).abandoned = true;
        ++done;
      });
    }
    // A server may have put itself in the background.
    running |= ends_command && done < watched.size();
    keeper.advance(watched.empty() ? command_ : watched.front());
    if (ends_command && done == watched.size() && keeper.has_closed()) break;
  }
  keeper.stop_load();
  const bool was_running = !has_ended(0ms);
  if (ends_command) end_command(watched);
  const int status = ends_command && was_running ? 0 : status_.get();
  if (status == 0 && !keeper.failure().empty()) throw Error("{}", keeper.failure());
  return status;
}

bool Launch::has_ended(std::chrono::milliseconds patience) const {
  const bool ended = status_.wait_for(patience) == std::future_status::ready;
  if (ended && target_.window) std::this_thread::sleep_for(patience);
  return ended;
}

// A script does not pass the signal on to what it started.
void Launch::end_command(std::span<const pid_t> watched) {
  using namespace std::chrono_literals;
  std::vector<pid_t> left(watched.begin(), watched.end());
  if (!has_ended(0ms) && std::ranges::count(left, command_) == 0) left.push_back(command_);
  const auto is_gone = [](pid_t it) { return status_size(it, "VmRSS") == Bytes{}; };
  for (const int signal : {SIGTERM, SIGKILL}) {
    std::erase_if(left, is_gone);
    for (const pid_t process : left) kill(process, signal);
    for (auto waited = 0ms; waited < 10s && !std::ranges::all_of(left, is_gone); waited += 5ms)
      std::this_thread::sleep_for(5ms);
  }
  status_.wait();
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
  const bool seen =
      channel.process == command_ && status_.wait_for(1s) == std::future_status::ready;
  if (seen && WIFSIGNALED(status_.get())) return {RunEnd::signal, WTERMSIG(status_.get())};
  return {RunEnd::unseen};
}

std::string Launch::explain_absence() {
  if (session().refused) return std::string(session().refusal.view());
  return diagnose(target_, guests_);
}

int run_plainly(const Target& target) {
  spawn(target, environment_of(target));
  return wait_for_command();
}

void exit_like(int wait_status) {
  if (!WIFSIGNALED(wait_status)) std::exit(WEXITSTATUS(wait_status));
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);  // the command's own core must not be overwritten
  std::signal(WTERMSIG(wait_status), SIG_DFL);
  std::raise(WTERMSIG(wait_status));
  std::exit(128 + WTERMSIG(wait_status));
}

}  // namespace gcsim::record
