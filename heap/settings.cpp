#include "heap/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>
#include <optional>

#include "heap/suggestion.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

struct Amount {
  double value;
  bool in_bytes;  // the text said so
};

std::optional<Amount> parse_amount(std::string_view text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number, std::chars_format::fixed);
  if (error != std::errc() || !std::isfinite(number) || number < 0) return {};
  const std::string suffix = boost::to_lower_copy(boost::trim_copy(std::string(rest, end)));
  if (suffix.empty() || suffix == "b") return Amount{number, suffix == "b"};
  const std::size_t power = std::string_view("kmgt").find(suffix[0]) + 1;
  const std::string tail = suffix.substr(1);
  if (power == 0 || !(tail.empty() || tail == "b" || tail == "i" || tail == "ib")) return {};
  return Amount{number * std::pow(tail == "b" ? 1000 : 1024, power), !tail.empty()};
}

}  // namespace

const SettingSpec* setting_named(SettingSpecs specs, std::string_view name) {
  const auto found = std::ranges::find_if(specs, [&](const SettingSpec& spec) {
    return !name.empty() && (name == spec.name || name == spec.alias || name == spec.neutral);
  });
  return found == specs.end() ? nullptr : &*found;
}

const SettingSpec& find_setting(SettingSpecs specs, std::string_view name) {
  if (const SettingSpec* spec = setting_named(specs, name)) return *spec;
  std::vector<std::string_view> own;
  std::vector<std::string_view> all;
  for (const SettingSpec& spec : specs) {
    own.push_back(spec.name);
    all.insert(all.end(), {spec.name, spec.alias, spec.neutral});
  }
  throw UsageError("unknown setting '{}'{}: this model has {} (see gcsim models)", name,
                   suggestion(name, all), fmt::join(own, ", "));
}

std::uint64_t parse_setting_value(const SettingSpec& spec, std::string_view name,
                                  std::string_view text) {
  const auto wrong = [&](const std::string& cause) {
    return UsageError("setting {}={}: {}", name, text, cause);
  };
  if (spec.unit == Unit::choice) {
    const auto found = std::ranges::find(spec.choices, boost::to_lower_copy(std::string(text)));
    if (found != spec.choices.end()) return found - spec.choices.begin();
    throw wrong(fmt::format("expected one of {}", fmt::join(spec.choices, ", ")));
  }
  const bool is_size = spec.unit == Unit::words || spec.unit == Unit::bytes;
  std::string_view digits = text;
  if (spec.unit == Unit::percent && digits.ends_with('%')) digits.remove_suffix(1);
  std::optional<Amount> amount = parse_amount(digits);
  if (!amount || (amount->in_bytes && !is_size)) {
    throw wrong(
        fmt::format("expected a number such as {}", format_setting_value(spec, spec.fallback)));
  }
  if (name == spec.neutral && !amount->in_bytes) throw wrong("give a unit, as in 2MiB");
  if (!is_size && amount->value != std::floor(amount->value))
    throw wrong("expected a whole number");
  if (amount->in_bytes && spec.unit == Unit::words) amount->value /= word_size.real();
  if (amount->value < static_cast<double>(spec.min) ||
      amount->value > static_cast<double>(spec.max)) {
    throw wrong(fmt::format(
        "out of range: {} is from {} to {}{}{}", spec.name, format_setting_value(spec, spec.min),
        format_setting_value(spec, spec.max), spec.unit == Unit::number ? "" : " ",
        spec.unit == Unit::number ? "" : unit_name(spec.unit)));
  }
  return static_cast<std::uint64_t>(amount->value);
}

Settings parse_settings(SettingSpecs specs, std::span<const std::string> lists) {
  Settings settings;
  for (const std::string& list : lists) {
    std::vector<std::string> items;
    boost::split(items, list, [](char c) { return c == ','; });
    for (std::string& item : items) {
      boost::trim(item);
      if (item.empty()) continue;
      const std::size_t equals = item.find('=');
      if (equals == std::string::npos) throw UsageError("setting '{}': expected NAME=VALUE", item);
      const std::string name = boost::trim_copy(item.substr(0, equals));
      const SettingSpec& spec = find_setting(specs, name);
      settings[std::string(spec.name)] =
          parse_setting_value(spec, name, boost::trim_copy(item.substr(equals + 1)));
    }
  }
  return settings;
}

Bytes parse_bytes(std::string_view text) {
  const std::optional<Amount> amount = parse_amount(text);
  if (!amount || amount->value > 0x1p60)
    throw UsageError("'{}' is not a size such as 500MiB", text);
  return Bytes{static_cast<std::uint64_t>(amount->value)};
}

std::string_view unit_name(Unit unit) {
  constexpr std::array<std::string_view, 5> names{"words", "bytes", "percent", "number", "choice"};
  return names.at(static_cast<std::size_t>(unit));
}

std::string format_setting_value(const SettingSpec& spec, std::uint64_t value) {
  if (value < spec.choices.size()) return std::string(spec.choices[value]);
  std::string suffix;
  for (const char larger : {'k', 'M', 'G'}) {
    if (spec.unit == Unit::percent || value == 0 || value % 1024 != 0) break;
    value /= 1024;
    suffix = larger;
  }
  return fmt::format("{}{}", value, suffix);
}

std::string format_settings(SettingSpecs specs, const Settings& settings) {
  std::vector<std::string> items;
  for (const SettingSpec& spec : specs) {
    if (const auto found = settings.find(spec.name); found != settings.end()) {
      items.push_back(fmt::format("{}={}", spec.name, format_setting_value(spec, found->second)));
    }
  }
  return fmt::format("{}", fmt::join(items, ","));
}

LiveSettings::LiveSettings(SettingSpecs specs, const Settings& recorded, Settings pinned)
    : specs_(specs), pinned_(std::move(pinned)), values_(pinned_) {
  std::erase_if(values_, [&](const auto& it) { return setting_named(specs, it.first) == nullptr; });
  for (const SettingSpec& spec : specs) values_.emplace(spec.name, spec.fallback);
  for (const auto& [name, value] : recorded) program_sets(name, value);
  set_by_program_.clear();
}

bool LiveSettings::program_sets(std::string_view name, std::uint64_t value) {
  const auto spec = std::ranges::find(specs_, name, &SettingSpec::name);
  if (spec == specs_.end()) return false;
  value = set_by_program_[std::string(name)] = std::clamp(value, spec->min, spec->max);
  return !pinned_.contains(name) && std::exchange(values_.find(name)->second, value) != value;
}

}  // namespace gcsim
