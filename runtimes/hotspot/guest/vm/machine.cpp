#include "runtimes/hotspot/guest/vm/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "traces/record/shared/machine_limits.hpp"

namespace gcsim::record::hotspot {
namespace {

GroupLimits limits_heeded(const Flags& flags) {
  return flags.get("UseContainerSupport") != 0 ? control_group_limits() : GroupLimits{};
}

}  // namespace

std::uint64_t machine_processors(const Flags& flags) {
  if (const auto given = static_cast<int>(flags.get("ActiveProcessorCount")); given > 0)
    return given;
  cpu_set_t allowed;
  const double count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN));
  return static_cast<std::uint64_t>(std::min(count, std::ceil(limits_heeded(flags).processors)));
}

// os::is_server_class_machine
gcsim::hotspot::Gc default_collector(const Flags& flags) {
  using enum gcsim::hotspot::Gc;
  constexpr Bytes least_memory{1792 << 20};
  const double memory = std::min(physical_memory().real(), limits_heeded(flags).memory_bytes);
  const bool is_server = flags.get("AlwaysActAsServerClassMachine") != 0 ||
                         (machine_processors(flags) >= 2 && memory >= least_memory.real());
  return is_server && flags.get("NeverActAsServerClassMachine") == 0 ? g1 : serial;
}

}  // namespace gcsim::record::hotspot
