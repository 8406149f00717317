#include "analysis/readers/hotspot_brackets.hpp"

#include "analysis/readers/collection_lines.hpp"
#include "analysis/readers/words.hpp"

namespace gcsim::readers {

bool skip_false_bracket(std::string_view& inside) {
  if (inside.starts_with("0x")) {
    inside.remove_prefix(std::min(inside.find_first_not_of("0123456789abcdefx, "), inside.size()));
    skip(inside, "]");
    return true;
  }
  std::string_view type = inside.substr(std::min(inside.find_first_not_of('['), inside.size()));
  if (type.empty() || !has("BCDFIJSZL", type.front())) return false;
  const std::string_view word = type.substr(0, type.find_first_of(" [];"));
  type.remove_prefix(word.size());
  const bool is_array = word.front() == 'L'
                            ? type.starts_with(';')
                            : (word.size() == 1 || is_digit(word[1])) && !type.starts_with(']');
  if (is_array) inside = {word.begin() + 1, inside.end()};
  return is_array;
}

bool is_other_gc_bracket(std::string_view inside) {
  constexpr std::string_view others[] = {"concurrent", "Worker", "ref-proc", "locker"};
  return skip(inside, "GC ") && std::ranges::any_of(others, [&](std::string_view name) {
           return inside.starts_with(name);
         });
}

bool opens_pause(std::string_view inside) {
  take_native_stamp(inside);
  if (inside.empty() || !has("FGIP", inside.front())) return false;
  if (inside == "Full" || inside == "Incremental" || inside == "Pause") return true;  // wrapped
  if (skip(inside, "Pause ")) return take_pause_kind(inside) != nullptr || has(inside, " ms]");
  if (inside.starts_with("Full GC") || inside.starts_with("Incremental GC")) return true;
  if (!inside.starts_with("GC") || is_other_gc_bracket(inside)) return false;
  // Flags put any text after "GC". A program's own "[GC monitor]" closes with no figures.
  const std::string_view text = inside.substr(0, inside.find_first_of("[]"));
  return !inside.substr(text.size()).starts_with(']') || has(text, "->") || has(text, "sec");
}

Figure take_native_stamp(std::string_view& inside) {
  if (inside.empty() || !is_digit(inside.front())) return std::nullopt;
  std::string_view rest(std::ranges::find_if_not(inside, is_digit), inside.end());
  const std::string_view digits(inside.begin(), rest.begin());
  const Figure ms = skip(rest, " msec: ") ? whole(digits) : Figure();
  if (!ms) return std::nullopt;
  inside = rest;
  return *ms / 1e3;
}

Figure time_before_bracket(std::string_view text) {
  Figure uptime, date;
  while (!text.empty()) {
    const std::string_view word = take_word(text);
    const bool has_milliseconds = word.size() > 5 && has(".,", word[word.size() - 5]);
    if (const Figure seconds = has_milliseconds ? decimal(word, ":") : Figure()) uptime = seconds;
    if (!date) date = date_stamp(word.substr(0, word.size() - 1));
  }
  return uptime ? uptime : date;
}

bool has_lone_size(std::string_view text) {
  const std::size_t unit = text.find("K(");
  if (unit == std::string_view::npos || has(text, "->")) return false;
  return whole(last_word(text.substr(0, unit))).has_value();
}

Figure closing_duration(std::string_view text) {
  const std::string_view unit = last_word(text);
  if (unit != "secs" && unit != "ms") return std::nullopt;
  const Figure count = decimal(last_word(trimmed(text.substr(0, text.size() - unit.size()))));
  return count && unit == "ms" ? *count / 1e3 : count;
}

}  // namespace gcsim::readers
