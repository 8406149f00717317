// One line of a text trace: a keyword, words, and `key=value` options.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gcsim::text {

inline constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

// Any bytes as one word, which Fields reads back unchanged.
std::string quote(std::string_view text);
// A word as an error shows it: short, and with invisible characters spelled out.
std::string excerpt(std::string_view word);

// Keywords, options and the names of enumerators match in any letter case.
bool is_name(std::string_view word, std::string_view name);
std::size_t parse_name(std::string_view word, std::span<const std::string_view> names,
                       std::string_view what);
std::uint64_t parse_number(std::string_view word, std::string_view what,
                           std::uint64_t limit = no_limit);

// Taking a field uses it up, so that what nobody asked for can be reported.
class Fields {
 public:
  void parse(std::string_view line);

  [[nodiscard]] bool has_word() const { return next_word_ < words_.size(); }
  [[nodiscard]] std::string_view keyword() const { return words_.front(); }

  const std::string& word(std::string_view what);
  std::uint64_t number(std::string_view what, std::uint64_t limit = no_limit);
  std::optional<std::string> option(std::string_view key);
  std::optional<std::uint64_t> number_option(std::string_view key, std::uint64_t limit = no_limit);
  void expect_end() const;

  [[nodiscard]] bool blank() const { return words_.empty(); }

 private:
  std::vector<std::string> words_;
  std::vector<std::pair<std::string_view, std::string>> options_;  // keys point into the line
  std::size_t next_word_ = 1;
};

}  // namespace gcsim::text
