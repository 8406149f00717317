// Taking a line apart. What takes or skips also removes that part from its argument.
#pragma once

#include <algorithm>
#include <string_view>

#include "sim/result.hpp"

namespace gcsim::readers {

constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\f'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

constexpr bool has(std::string_view text, auto part) {
  return text.find(part) != std::string_view::npos;
}

// Inlined, the comparison with a literal needs no call, which large logs would feel.
[[gnu::always_inline]] constexpr bool skip(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size()) return false;
  if (std::string_view::traits_type::compare(text.data(), prefix.data(), prefix.size()) != 0) {
    return false;
  }
  text.remove_prefix(prefix.size());
  return true;
}

// Skips all up to the end of the first `part`, if there is one.
constexpr bool skip_past(std::string_view& text, std::string_view part) {
  const std::size_t found = text.find(part);
  if (found == std::string_view::npos) return false;
  text.remove_prefix(found + part.size());
  return true;
}

// The delimiter is dropped.
constexpr std::string_view take_until(std::string_view& text, char delimiter) {
  const std::string_view taken = text.substr(0, text.find(delimiter));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Empty at the end of the text.
std::string_view take_word(std::string_view& text);
std::string_view last_word(std::string_view text);

// With a decimal point or comma, and followed by `unit`. Absent unless that is the whole word.
Figure decimal(std::string_view word, std::string_view unit = "");
// Digits only: in a count, "1,234" could mean two things.
Figure whole(std::string_view word);

}  // namespace gcsim::readers
