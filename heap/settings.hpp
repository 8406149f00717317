// A collector's settings. Each is declared once, and parsing and printing follow from that.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "traces/metadata.hpp"

namespace gcsim {

enum class Unit : std::uint8_t { words, bytes, percent, number, choice };

struct SettingSpec {
  std::string_view name;     // the runtime's own
  std::string_view alias;    // as a program would set it
  std::string_view neutral;  // the same in every model, and given in bytes
  Unit unit;
  std::uint64_t fallback;
  std::uint64_t min;
  std::uint64_t max;
  std::string_view help;
  std::span<const std::string_view> choices{};  // the names of the values from zero
  bool ordered = choices.empty();  // so that a value beyond the end of a grid may do better
  bool is_circumstance = false;    // of the run, and so left out where a setting is named
};

using SettingSpecs = std::span<const SettingSpec>;

// Null if there is none.
const SettingSpec* setting_named(SettingSpecs specs, std::string_view name);

// These throw UsageError.
const SettingSpec& find_setting(SettingSpecs specs, std::string_view name);
// `name` is the one that the user chose, which decides the unit.
std::uint64_t parse_setting_value(const SettingSpec& spec, std::string_view name,
                                  std::string_view text);
// Of "s=1M,o=200". A later value replaces an earlier one.
Settings parse_settings(SettingSpecs specs, std::span<const std::string> lists);
// Of "500MiB" or "4096".
Bytes parse_bytes(std::string_view text);

std::string_view unit_name(Unit unit);
// With the runtime's suffixes where they are exact: "256k".
std::string format_setting_value(const SettingSpec& spec, std::uint64_t value);
// "s=1M,o=200", in the order of declaration.
std::string format_settings(SettingSpecs specs, const Settings& settings);

inline Settings overlaid(const Settings& base, Settings changes) {
  changes.insert(base.begin(), base.end());
  return changes;
}
// Those of `wanted` that `base` does not have already.
inline Settings changes_from(const Settings& base, Settings wanted) {
  std::erase_if(wanted, [&](const auto& it) {
    const auto found = base.find(it.first);
    return found != base.end() && found->second == it.second;
  });
  return wanted;
}

// The settings in force as a program runs: the defaults, then the recorded run's, then the
// program's own changes. What the user pinned wins over them all.
class LiveSettings {
 public:
  LiveSettings(SettingSpecs specs, const Settings& recorded, Settings pinned);

  // Returns whether anything changed. Values out of range are clamped, as the runtime does.
  bool program_sets(std::string_view name, std::uint64_t value);

  [[nodiscard]] const Settings& values() const { return values_; }
  // What the program tried to change, pinned or not.
  [[nodiscard]] const Settings& set_by_program() const { return set_by_program_; }

 private:
  SettingSpecs specs_;
  Settings pinned_;
  Settings values_;
  Settings set_by_program_;
};

}  // namespace gcsim
