#include "traces/text/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>

#include "traces/error.hpp"

namespace gcsim::text {
namespace {

constexpr std::string_view blanks = " \t";

std::string_view take(std::string_view& rest, std::size_t count) {
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(taken.size());
  return taken;
}

template <class Integer>
std::errc parse_all(std::string_view digits, Integer& n, int base) {
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), n, base);
  return end == digits.data() + digits.size() ? error : std::errc::invalid_argument;
}

char take_escape(std::string_view& rest) {
  const std::string_view code = take(rest, 1);
  if (code == "\"" || code == "\\") return code.front();
  unsigned char byte = 0;
  if (code != "x" || parse_all(take(rest, 2), byte, 16) != std::errc{}) {
    throw Error(R"(a backslash in quotes must start \", \\ or \xHH)");
  }
  return static_cast<char>(byte);
}

std::string take_word(std::string_view& rest) {
  if (!rest.starts_with('"')) return std::string(take(rest, rest.find_first_of(blanks)));
  rest.remove_prefix(1);
  std::string word;
  while (true) {
    word += take(rest, rest.find_first_of("\"\\"));
    if (rest.empty()) throw Error("a quote is not closed");
    if (take(rest, 1) == "\"") break;
    word += take_escape(rest);
  }
  if (!rest.empty() && blanks.find(rest.front()) == std::string_view::npos) {
    throw Error("a space must follow a closing quote");
  }
  return word;
}

}  // namespace

// Not JSON's quoting, which cannot carry bytes that are not UTF-8.
std::string quote(std::string_view text) {
  std::string word = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte == 0x7f) {
      word += fmt::format("\\x{:02x}", byte);
    } else {
      if (c == '"' || c == '\\') word += '\\';
      word += c;
    }
  }
  return word + '"';
}

std::string excerpt(std::string_view word) {
  constexpr std::size_t shown = 40;
  return fmt::format("{:?}{}", word.substr(0, shown), word.size() > shown ? "..." : "");
}

bool is_name(std::string_view word, std::string_view name) {
  return word.size() == name.size() &&
         (word == name || boost::iequals(word, name, std::locale::classic()));
}

std::size_t parse_name(std::string_view word, std::span<const std::string_view> names,
                       std::string_view what) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_name(word, names[i])) return i;
  }
  throw Error("unknown {} {}; use one of {}", what, excerpt(word), fmt::join(names, ", "));
}

std::uint64_t parse_number(std::string_view word, std::string_view what, std::uint64_t limit) {
  std::uint64_t n = 0;
  const std::errc error = parse_all(word, n, 10);
  if (error == std::errc::invalid_argument) {
    throw Error("{} must be a whole number in plain digits, not {}", what, excerpt(word));
  }
  if (error != std::errc{} || n > limit) {
    throw Error("{} is {}, over the limit of {}", what, excerpt(word), limit);
  }
  return n;
}

void Fields::parse(std::string_view line) {
  words_.clear();
  options_.clear();
  next_word_ = 1;
  while (true) {
    take(line, line.find_first_not_of(blanks));
    if (line.empty() || line.starts_with('#')) return;
    const std::size_t end = line.find_first_of(" \t\"=");
    if (words_.empty() || end == std::string_view::npos || line[end] != '=') {
      words_.push_back(take_word(line));
    } else {
      const std::string_view key = take(line, end + 1).substr(0, end);
      options_.emplace_back(key, take_word(line));
    }
  }
}

const std::string& Fields::word(std::string_view what) {
  if (!has_word()) throw Error("{} is missing after {}", what, excerpt(words_.back()));
  return words_[next_word_++];
}

std::uint64_t Fields::number(std::string_view what, std::uint64_t limit) {
  return parse_number(word(what), what, limit);
}

std::optional<std::string> Fields::option(std::string_view key) {
  const auto found = std::find_if(options_.begin(), options_.end(),
                                  [&](const auto& entry) { return is_name(entry.first, key); });
  if (found == options_.end()) return std::nullopt;
  std::string value = std::move(found->second);
  options_.erase(found);
  return value;
}

std::optional<std::uint64_t> Fields::number_option(std::string_view key, std::uint64_t limit) {
  const std::optional<std::string> value = option(key);
  if (!value) return std::nullopt;
  return parse_number(*value, key, limit);
}

void Fields::expect_end() const {
  if (has_word()) throw Error("{} is one field too many", excerpt(words_[next_word_]));
  if (!options_.empty()) {
    throw Error("unknown or repeated option {}; quote a word that contains =",
                excerpt(options_.front().first));
  }
}

}  // namespace gcsim::text
