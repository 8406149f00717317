#include "traces/record/load.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
#include <thread>
#include <utility>

#include "traces/error.hpp"
#include "traces/record/process_watch.hpp"

namespace gcsim::record {
namespace {

bool listens(pid_t process) {
  const std::filesystem::path folder = fmt::format("/proc/{}", process);
  std::set<std::string> files;
  std::error_code gone;
  for (std::filesystem::directory_iterator it(folder / "fd", gone), end; it != end;
       it.increment(gone))
    files.insert(std::filesystem::read_symlink(*it, gone));
  constexpr std::size_t state = 3, inode = 9;
  for (const char* table : {"net/tcp", "net/tcp6"}) {
    std::ifstream lines(folder / table);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      const std::vector<std::string> columns{std::istream_iterator<std::string>(words), {}};
      if (columns.size() > inode && columns[state] == "0A" &&
          files.contains("socket:[" + columns[inode] + ']'))
        return true;
    }
  }
  return false;
}

}  // namespace

Load::Load(std::string command, Output output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (output == Output::nowhere)
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  sigset_t stopping;
  sigemptyset(&stopping);
  sigaddset(&stopping, SIGINT);
  sigaddset(&stopping, SIGTERM);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &stopping);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  std::string shell = "sh", flag = "-c";
  const std::array<char*, 4> arguments{shell.data(), flag.data(), command.data()};
  const int error = posix_spawnp(&process_, "sh", &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw Error("cannot run the command of --load: {}", std::strerror(error));
}

Load::~Load() {
  using namespace std::chrono_literals;
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    if (kill(-process_, signal) != 0) return;
    for (auto waited = 0ms; waited < 3s && (!status() || kill(-process_, 0) == 0); waited += 5ms)
      std::this_thread::sleep_for(5ms);
  }
}

std::optional<int> Load::status() {
  if (int it = 0; !status_ && waitpid(process_, &it, WNOHANG) == process_) status_ = it;
  return status_;
}

bool Readiness::is_ready(pid_t server) {
  constexpr Nanoseconds between_looks = from_seconds(0.02);
  constexpr Nanoseconds idle_for = from_seconds(1), longest_start = from_seconds(120);
  const Nanoseconds now = wall_time();
  if (now - looked_ < between_looks) return false;
  looked_ = now;
  const Nanoseconds used = cpu_time_of(server);
  if (std::abs(used - std::exchange(cpu_time_, used)) > between_looks / 10) busy_until_ = now;
  return now - busy_until_ > idle_for || now - since_ > longest_start || listens(server);
}

}  // namespace gcsim::record
