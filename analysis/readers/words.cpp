#include "analysis/readers/words.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace gcsim::readers {
namespace {

// Unlike a pointer to is_space, this is inlined into the searches.
constexpr auto parts_words = [](char c) { return is_space(c); };

}  // namespace

std::string_view take_word(std::string_view& text) {
  const auto* start = std::find_if_not(text.begin(), text.end(), parts_words);
  const auto* end = std::find_if(start, text.end(), parts_words);
  text = {end, text.end()};
  return {start, end};
}

std::string_view last_word(std::string_view text) {
  return {std::find_if(text.rbegin(), text.rend(), parts_words).base(), text.end()};
}

Figure decimal(std::string_view word, std::string_view unit) {
  std::array<char, 40> digits{};
  if (!word.ends_with(unit)) return std::nullopt;
  word.remove_suffix(unit.size());
  if (word.empty() || word.size() > digits.size() || !is_digit(word.back())) return std::nullopt;
  const char* end = std::ranges::replace_copy(word, digits.data(), ',', '.').out;
  double value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  return stop == end && error == std::errc() && std::abs(value) < 1e30 ? Figure(value) : Figure();
}

Figure whole(std::string_view word) {
  return std::ranges::all_of(word, is_digit) ? decimal(word) : std::nullopt;
}

}  // namespace gcsim::readers
