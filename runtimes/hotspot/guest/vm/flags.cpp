#include "runtimes/hotspot/guest/vm/flags.hpp"

#include <array>
#include <string>

#include "traces/record/guest/guest.hpp"

namespace gcsim::record::hotspot {

Pointer Flags::find(std::string_view name) const {
  for (std::size_t i = 0; i < load<std::size_t>(layout_.flag_count); ++i) {
    const Pointer flag = load(layout_.flags) + i * layout_.flag_size;
    const auto* own = load<const char*>(flag + layout_.flag_name);
    if (own != nullptr && own == name) return flag;
  }
  return 0;
}

Pointer Flags::require(std::string_view name) const {
  const Pointer flag = find(name);
  if (flag == 0) throw Failure("the JVM has no flag " + std::string(name));
  return flag;
}

std::size_t Flags::width(Pointer flag) const {
  // JVMFlag::FlagType: bool, int, uint, intx, uintx, uint64_t, size_t.
  static constexpr std::array<std::size_t, 7> widths{1, 4, 4, 8, 8, 8, 8};
  const auto type = load<unsigned>(flag + layout_.flag_type);
  return type < widths.size() ? widths[type] : 0;
}

std::uint64_t Flags::get(std::string_view name) const {
  std::uint64_t value = 0;
  if (const Pointer flag = find(name); flag != 0)
    std::memcpy(&value, load<const void*>(flag + layout_.flag_value), width(flag));
  return value;
}

bool Flags::is_chosen(Pointer flag) const {
  const int attributes = load<int>(flag + layout_.flag_attributes);
  const int origin = attributes & layout_.origin_mask;
  return (attributes & layout_.set_on_command_line) != 0 ||
         (origin >= layout_.command_line_origin && origin <= layout_.last_user_origin);
}

bool Flags::is_chosen(std::string_view name) const {
  return find(name) != 0 && is_chosen(find(name));
}

std::vector<std::string_view> Flags::all_chosen() const {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < load<std::size_t>(layout_.flag_count); ++i) {
    const Pointer flag = load(layout_.flags) + i * layout_.flag_size;
    const auto* name = load<const char*>(flag + layout_.flag_name);
    if (name != nullptr && is_chosen(flag)) names.emplace_back(name);
  }
  return names;
}

void Flags::set(std::string_view name, std::uint64_t value) const {
  const Pointer flag = require(name);
  std::memcpy(load<void*>(flag + layout_.flag_value), &value, width(flag));
  const Pointer attributes = flag + layout_.flag_attributes;
  store(attributes, (load<int>(attributes) & ~layout_.origin_mask) | layout_.command_line_origin |
                        layout_.set_on_command_line);
}

void Flags::unset(std::string_view name) const {
  if (find(name) == 0) return;
  const Pointer attributes = find(name) + layout_.flag_attributes;
  store(attributes, load<int>(attributes) & ~(layout_.origin_mask | layout_.set_on_command_line));
}

}  // namespace gcsim::record::hotspot
