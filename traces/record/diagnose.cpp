#include "traces/record/diagnose.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

namespace gcsim::record {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

}  // namespace

std::optional<fs::path> find_program(const std::string& name) {
  const auto runnable = [](const fs::path& path) {
    return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
  };
  if (name.find('/') != std::string::npos) return runnable(name) ? name : std::optional<fs::path>();
  const char* path = std::getenv("PATH");
  std::istringstream directories(path == nullptr ? "/bin:/usr/bin" : path);
  for (std::string directory; std::getline(directories, directory, ':');) {
    if (runnable(fs::path(directory) / name)) return fs::path(directory) / name;
  }
  return {};
}

const char* obstacle_to(const GuestLibrary& guest, const std::string& name) {
  const std::optional<fs::path> program = find_program(name);
  const std::string image = program ? contents(*program) : "";
  return image.starts_with(ELFMAG) ? guest.obstacle(*program, image) : nullptr;
}

std::string diagnose(const Target& target, GuestLibraries guests) {
  const std::string& name = target.command.front();
  std::vector<std::string_view> runtimes;
  std::string needs;
  for (const GuestLibrary& guest : guests) {
    const char* obstacle = target.processes.empty() ? obstacle_to(guest, name) : nullptr;
    if (obstacle != nullptr) return fmt::format("{} {}", name, obstacle);
    runtimes.push_back(guest.runtime);
    if (!guest.needs.empty()) needs += fmt::format("{} needs {}. ", guest.runtime, guest.needs);
  }
  const bool is_named = !target.processes.empty();
  const std::string named =
      is_named ? fmt::format(" named {}", fmt::join(target.processes, " or ")) : "";
  const char* names =
      is_named ? "--process takes an executable, or a JVM's main class or jar. " : "";
  return fmt::format(
      "{} started no {} process{} that gcsim can attach to. {}{}Wrappers must pass on LD_PRELOAD "
      "and {}",
      name, fmt::join(runtimes, " or "), named, names, needs, session_variable);
}

}  // namespace gcsim::record
