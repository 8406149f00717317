#include "traces/command_line.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <filesystem>

#include "traces/dialect.hpp"

namespace gcsim {

void screen_command(std::vector<std::string>& command, std::string& digest, Arguments arguments) {
  if (command.empty() || !digest.empty()) return;
  SplitCommand split{{std::filesystem::path(command.front()).filename().string()},
                     {command.begin() + 1, command.end()}};
  for (const Dialect* dialect : known_dialects()) dialect->reveal_arguments(split);
  std::string rest;
  for (const std::string& word : split.hidden) rest.append(word).push_back('\0');
  // Enough to tell runs apart, and too few bits to confirm a guess at a password.
  constexpr std::uint64_t digest_mask = 0xffff;
  digest = fmt::format("{:04x}", XXH3_64bits(rest.data(), rest.size()) & digest_mask);
  if (arguments == Arguments::hide) command = std::move(split.safe);
}

}  // namespace gcsim
