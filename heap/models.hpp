// The list of collectors that gcsim models.
#pragma once

#include <span>
#include <string_view>

#include "heap/settings.hpp"

namespace gcsim {

enum class MarkLoop : std::uint8_t { depth_first, prefetching };

struct Model {
  std::string_view name;
  std::string_view family;  // of the costs in a machine profile
  std::string_view help;
  SettingSpecs settings;
  std::vector<std::string> default_grid;  // as --vary takes it
  MarkLoop mark_loop;
};

std::span<const Model> models();
// Throws UsageError.
const Model& find_model(std::string_view name);
// The model of the runtime that made a trace, or the first one for any other trace.
const Model& default_model(const TraceHeader& header);

}  // namespace gcsim
