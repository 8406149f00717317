#include "analysis/readers/collection_lines.hpp"

#include <chrono>

#include "analysis/readers/words.hpp"

namespace gcsim::readers {
namespace {

constexpr PauseKind pause_kinds[] = {{"Young", PauseScope::young},
                                     {"Mixed", PauseScope::young},
                                     {"Full GC", PauseScope::full, native_image},
                                     {"Incremental GC", PauseScope::young, native_image},
                                     {"Full", PauseScope::full},
                                     {"Initial Mark", PauseScope::other},
                                     {"Remark", PauseScope::other},
                                     {"Cleanup", PauseScope::cycle_end},
                                     {"Mark Start", PauseScope::other, "z"},
                                     {"Mark End", PauseScope::other, "z"},
                                     {"Relocate Start", PauseScope::other, "z"},
                                     {"Init", PauseScope::other, "shenandoah"},
                                     {"Final", PauseScope::other, "shenandoah"},
                                     {"Degenerated GC", PauseScope::other, "shenandoah"}};

// What follows "25M->", "1.5GB->" or "25M(9%)->", if there is one.
std::string_view after_change_of_size(std::string_view text) {
  for (std::size_t at = text.find("->"); at < text.size(); at = text.find("->", at + 1)) {
    const std::size_t digit = text.substr(0, at).find_last_not_of("KMGBik%) ");
    if (digit < at && digit + 1 < at && is_digit(text[digit])) return text.substr(at);
  }
  return "";
}

// As in "5ms", "5 ms" or "5 secs".
bool has_duration(std::string_view text) {
  for (std::size_t at = text.find('s', 2); at < text.size(); at = text.find('s', at + 1)) {
    std::string_view number = text.substr(0, at);
    if (number.back() == 'm') {
      number.remove_suffix(1);
    } else if (!text.substr(at).starts_with("sec")) {
      continue;
    }
    if (number.back() == ' ') number.remove_suffix(1);
    if (!number.empty() && is_digit(number.back())) return true;
  }
  return false;
}

}  // namespace

const PauseKind* take_pause_kind(std::string_view& text) {
  for (const PauseKind& kind : pause_kinds) {
    if (skip(text, kind.name)) return &kind;
  }
  return nullptr;
}

std::string_view cause_in(std::string_view text) {
  constexpr std::string_view kinds[] = {
      "Normal", "Mixed",   "Concurrent Start", "Prepare Mixed",      "Concurrent End",   "young",
      "mixed",  "partial", "initial-mark",     "to-space exhausted", "to-space overflow"};
  while (skip(text = trimmed(text), "(")) {
    const std::size_t close = text.find(')');
    if (close == std::string_view::npos) break;
    // It may be "System.gc()".
    const std::string_view group = text.substr(0, close + text.substr(0, close).ends_with('('));
    if (has(group, '=')) break;  // -XX:+PrintPLAB
    if (std::ranges::count(kinds, group) == 0) return group;
    text.remove_prefix(close + 1);
  }
  return "";
}

bool looks_like_collection(std::string_view text) {
  if (text.starts_with("Suppressed ")) return has(text, " messages from ");  // journald
  if (text.ends_with("messages dropped due to async logging")) return true;
  if (std::string_view name = text; skip_past(name, "Pause ") && take_pause_kind(name) != nullptr) {
    return has_duration(name);
  }
  return has_duration(after_change_of_size(text)) && !has(text, "Concurrent ") &&
         !has(text, "concurrent-");
}

Figure date_stamp(std::string_view text) {
  if (text.size() != 28 || text[10] != 'T') return std::nullopt;
  const auto field = [&](std::size_t at, std::size_t size) {
    return static_cast<int>(whole(text.substr(at, size)).value_or(0));
  };
  const std::chrono::sys_days day = std::chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
  const int zone = (text[23] == '-' ? -1 : 1) * (60 * field(24, 2) + field(26, 2));
  const int minutes = 60 * field(11, 2) + field(14, 2) - zone;
  return 86400.0 * static_cast<double>(day.time_since_epoch().count()) + 60.0 * minutes +
         field(17, 2) + field(20, 3) / 1e3;
}

}  // namespace gcsim::readers
