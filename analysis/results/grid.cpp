#include "analysis/results/grid.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>
#include <set>

#include "traces/error.hpp"

namespace gcsim {
namespace {

std::size_t parse_steps(const std::string& text) {
  std::size_t steps = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, steps).ptr != end || steps < 2 || steps > max_grid_points) {
    throw UsageError("'{}' is not a number of steps from 2 to {}", text, max_grid_points);
  }
  return steps;
}

std::vector<std::uint64_t> parse_item(const SettingSpec& spec, const std::string& name,
                                      const std::string& item) {
  const auto value = [&](const std::string& text) {
    return parse_setting_value(spec, name, boost::trim_copy(text));
  };
  const std::size_t dots = item.find("..");
  if (dots == std::string::npos) return {value(item)};
  const std::size_t colon = item.find(':', dots);
  const std::uint64_t first = value(item.substr(0, dots));
  const std::uint64_t last = value(item.substr(dots + 2, colon - std::min(colon, dots + 2)));
  if (first == 0 || first > last) {
    throw UsageError("range {}={}: it must start above zero and go upwards", name, item);
  }
  std::vector<std::uint64_t> values;
  if (colon == std::string::npos) {
    for (std::uint64_t next = first; next < last; next *= 2) values.push_back(next);
  } else {
    const std::size_t steps = parse_steps(boost::trim_copy(item.substr(colon + 1)));
    const double ratio = static_cast<double>(last) / static_cast<double>(first);
    // Sizes in between are whole pages, which are exact for the runtime and shorter to type.
    const double grain = spec.unit == Unit::words && first >= 4096      ? 1024
                         : spec.unit == Unit::bytes && first >= 1 << 20 ? 1 << 16
                                                                        : 1;
    values.push_back(first);
    for (std::size_t i = 1; i + 1 < steps; ++i) {
      const double exact = static_cast<double>(first) *
                           std::pow(ratio, static_cast<double>(i) / static_cast<double>(steps - 1));
      values.push_back(
          std::clamp(static_cast<std::uint64_t>(std::round(exact / grain) * grain), first, last));
    }
  }
  values.push_back(last);
  return values;
}

}  // namespace

Axis parse_axis(SettingSpecs specs, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) throw UsageError("--vary {}: expected NAME=VALUES", text);
  const std::string name = boost::trim_copy(text.substr(0, equals));
  const SettingSpec& spec = find_setting(specs, name);
  std::vector<std::string> items;
  boost::split(items, text.substr(equals + 1), [](char c) { return c == ','; });
  Axis axis{std::string(spec.name), {}};
  std::set<std::uint64_t> seen;
  for (const std::string& item : items) {
    for (const std::uint64_t value : parse_item(spec, name, item)) {
      if (seen.insert(value).second) axis.values.push_back(value);
    }
  }
  return axis;
}

std::vector<Settings> cross(const Settings& base, std::span<const Axis> axes) {
  std::size_t points = 1;
  std::set<std::string> names;
  for (const Axis& axis : axes) {
    if (!names.insert(axis.name).second || base.contains(axis.name)) {
      throw UsageError("setting {} is given twice", axis.name);
    }
    points *= axis.values.size();
    if (points > max_grid_points)
      throw UsageError("the grid has more than {} points", max_grid_points);
  }
  std::vector<Settings> grid(points, base);
  std::size_t period = points;
  for (const Axis& axis : axes) {
    period /= axis.values.size();
    for (std::size_t i = 0; i < points; ++i)
      grid[i][axis.name] = axis.values[i / period % axis.values.size()];
  }
  return grid;
}

std::vector<Settings> parse_grid(SettingSpecs specs, std::span<const std::string> set,
                                 std::span<const std::string> vary) {
  std::vector<Axis> axes;
  for (const std::string& text : vary) axes.push_back(parse_axis(specs, text));
  return cross(parse_settings(specs, set), axes);
}

}  // namespace gcsim
