#include "traces/record/diagnose.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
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

template <class Part>
Part part_at(const std::string& image, std::size_t offset) {
  Part part{};
  if (offset < image.size()) image.copy(reinterpret_cast<char*>(&part), sizeof part, offset);
  return part;
}

bool has_dynamic_linker(const std::string& image) {
  const auto header = part_at<Elf64_Ehdr>(image, 0);
  for (std::size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = part_at<Elf64_Phdr>(image, header.e_phoff + i * header.e_phentsize);
    if (segment.p_type == PT_INTERP) return true;
  }
  return false;
}

// Advice for an OCaml executable that the library never got to work in.
const char* obstacle(const fs::path& program) {
  const std::string image = contents(program);
  if (!image.starts_with(ELFMAG) || image.find("CAMLRUNPARAM") == std::string::npos) return nullptr;
  if (image.find("Caml1999X", image.size() - 12) != std::string::npos) {
    return "runs OCaml bytecode. Build it with ocamlopt";
  }
  if (!has_dynamic_linker(image)) {
    return "is statically linked, so no library can be loaded into it. Link it without -static";
  }
  if ((fs::status(program).permissions() & (fs::perms::set_uid | fs::perms::set_gid)) !=
      fs::perms::none) {
    return "is setuid or setgid, so no library can be loaded into it. Use a plain copy";
  }
  return "exports no runtime hooks. Link it with -ccopt -Wl,-E";
}

// The same for a launcher of a JDK.
const char* java_obstacle(const fs::path& program) {
  const std::string image = contents(program);
  if (!image.starts_with(ELFMAG) || image.find("libjli.so") == std::string::npos) return nullptr;
  if (fs::exists(helper_path(hotspot_library))) return "ran no program on its server JVM";
  return "is a JVM, and this gcsim was built without a JDK. Install one, and build it again";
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

bool is_jdk_tool(const std::string& name) {
  const std::optional<fs::path> program = find_program(name);
  return program && java_obstacle(*program) != nullptr;
}

std::string diagnose(const Target& target) {
  const std::string& name = target.command.front();
  if (!target.processes.empty()) {
    return fmt::format(
        "no OCaml process named {} ran with its runtime's symbols exported, nor a JVM of that name",
        fmt::join(target.processes, " or "));
  }
  if (const auto program = find_program(name)) {
    if (const char* advice = java_obstacle(*program)) return fmt::format("{} {}", name, advice);
    if (const char* advice = obstacle(*program)) return fmt::format("{} {}", name, advice);
  }
  return fmt::format(
      "{} started no OCaml or Java process that gcsim can attach to. OCaml needs a native "
      "executable, dynamically linked with -ccopt -Wl,-E, and wrappers must pass on LD_PRELOAD "
      "and {}",
      name, session_variable);
}

}  // namespace gcsim::record
