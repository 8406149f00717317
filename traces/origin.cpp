#include <fmt/chrono.h>

#include <fstream>

#include "traces/metadata.hpp"

namespace gcsim {
namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name"))
      return line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return "unknown";
}

}  // namespace

Origin Origin::here() {
  return {cpu_name(), fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)))};
}

}  // namespace gcsim
