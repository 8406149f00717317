// The collector's settings as a running program has them.
#pragma once

#include <cstdint>
#include <vector>

#include "runtimes/ocaml/guest/vm/values.hpp"
#include "traces/event.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record::ocaml {

struct Setting {
  const char* name;
  int control_field;  // in Gc.control, or -1
  std::uint64_t value = 0;
  // How the runtime rounds it (runtime/gc_ctrl.c).
  std::uint64_t min = 0;
  std::uint64_t max = ~std::uint64_t{0} >> 1;
  std::uint64_t step = 1;
};
using Settings = std::vector<Setting>;

Settings normalised(Settings settings);
// What the user gave to gcsim wins.
Settings pinned(Settings settings, const Session& session);
// Throws a Failure unless each pinned setting is in force, give or take the runtime's rounding.
void check_pinned(const Settings& in_force, const Session& session, const std::string& runtime);
// After a call of Gc.set with this record.
Settings read_control(Value control, Settings settings);

// Programs copy the fields that they do not care about from Gc.get, so only changes are events.
// With nothing before, everything is a change.
std::vector<Event> setting_changes(const Settings& before, const Settings& after);

}  // namespace gcsim::record::ocaml
