#include "runtimes/hotspot/guest/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "traces/record/guest/small_file.hpp"

namespace gcsim::record::hotspot {

Bytes machine_memory() {
  std::uint64_t bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    const std::uint64_t limit = std::strtoull(read_small_file(path, 32).c_str(), nullptr, 10);
    if (limit > 0) bytes = std::min(bytes, limit);
  }
  return Bytes{bytes};
}

std::uint64_t machine_processors(const Flags& flags) {
  if (const auto given = static_cast<int>(flags.get("ActiveProcessorCount")); given > 0)
    return given;
  cpu_set_t allowed;
  const double count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN));
  // A quota and its period, in either version of control groups.
  const std::string limit = read_small_file("/sys/fs/cgroup/cpu.max", 64) +
                            read_small_file("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", 32) +
                            read_small_file("/sys/fs/cgroup/cpu/cpu.cfs_period_us", 32);
  char* rest = nullptr;
  const double quota = std::strtod(limit.c_str(), &rest);
  return static_cast<std::uint64_t>(
      quota > 0 ? std::min(count, std::ceil(quota / std::strtod(rest, nullptr))) : count);
}

// os::is_server_class_machine
gcsim::hotspot::Gc default_collector(const Flags& flags) {
  using enum gcsim::hotspot::Gc;
  constexpr Bytes least_memory{1792 << 20};
  const bool is_server = flags.get("AlwaysActAsServerClassMachine") != 0 ||
                         (machine_processors(flags) >= 2 && machine_memory() >= least_memory);
  return is_server && flags.get("NeverActAsServerClassMachine") == 0 ? g1 : serial;
}

}  // namespace gcsim::record::hotspot
