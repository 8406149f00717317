#include "traces/command_line.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <filesystem>

#include "traces/dialect.hpp"

namespace gcsim {
namespace {

// Build tools name their temporary files by the time or by a random number.
void blank_serial_numbers(std::string& word) {
  constexpr std::ptrdiff_t many_digits = 8;
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const bool is_name =
      word.find('/') != word.npos ||
      (!word.starts_with('-') && word.find_first_not_of("0123456789") != word.npos);
  if (!is_name || std::ranges::count_if(word, is_digit) < many_digits) return;
  std::ranges::replace_if(word, is_digit, '#');
  word.erase(
      std::unique(word.begin(), word.end(), [](char a, char b) { return a == '#' && b == '#'; }),
      word.end());
}

}  // namespace

void screen_command(std::vector<std::string>& command, std::string& digest, Arguments arguments) {
  if (command.empty() || !digest.empty()) return;
  SplitCommand split{{std::filesystem::path(command.front()).filename().string()},
                     {command.begin() + 1, command.end()}};
  for (const Dialect* dialect : known_dialects()) dialect->reveal_arguments(split);
  std::ranges::for_each(split.hidden, blank_serial_numbers);
  for (std::string& word : split.safe) {
    if (word.ends_with(".jar")) blank_serial_numbers(word);
  }
  std::string rest;
  for (const std::string& word : split.hidden) rest.append(word).push_back('\0');
  // Enough to tell runs apart, and too few bits to confirm a guess at a password.
  constexpr std::uint64_t digest_mask = 0xffff;
  digest = fmt::format("{:04x}", XXH3_64bits(rest.data(), rest.size()) & digest_mask);
  if (arguments == Arguments::hide) command = std::move(split.safe);
}

}  // namespace gcsim
