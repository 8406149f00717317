#include "runtimes/ocaml/guest/vm/settings.hpp"

#include <algorithm>

#include "traces/record/guest/guest.hpp"

namespace gcsim::record::ocaml {

Settings normalised(Settings settings) {
  for (Setting& it : settings)
    it.value = (std::clamp(it.value, it.min, it.max) + it.step - 1) / it.step * it.step;
  return settings;
}

Settings pinned(Settings settings, const Session& session) {
  for (const PinnedSetting& pin : session.pinned) {
    for (Setting& it : settings) {
      if (pin.name.view() == it.name) it.value = pin.value;
    }
  }
  return settings;
}

void check_pinned(const Settings& in_force, const Session& session, const std::string& runtime) {
  for (const PinnedSetting& pin : session.pins()) {
    const auto it = std::ranges::find(in_force, pin.name.view(), &Setting::name);
    if (it == in_force.end()) throw no_effect(pin, runtime + " has no such setting");
    if (it->value < pin.value || it->value >= pin.value + it->step)
      throw no_effect(pin, runtime + " runs with " + setting_text(it->value));
  }
}

Settings read_control(Value control, Settings settings) {
  for (Setting& it : settings) {
    const auto field = static_cast<std::size_t>(it.control_field);
    if (field < field_count(header_of(control))) it.value = to_integer(fields(control)[field]);
  }
  return settings;
}

std::vector<Event> setting_changes(const Settings& before, const Settings& after) {
  std::vector<Event> changes;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (!before.empty() && before[i].value == after[i].value) continue;
    changes.push_back({EventKind::set, {}, after[i].value, 0, after[i].name});
  }
  return changes;
}

}  // namespace gcsim::record::ocaml
