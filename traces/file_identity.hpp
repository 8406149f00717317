// Tells whether two paths lead to one file, however they are spelled.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace gcsim {

// Where writing to `path` ends up: past every symbolic link, even one whose target is missing.
std::filesystem::path destination_of(std::filesystem::path path);

struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::filesystem::path future;  // of a file that does not exist yet

  // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads a defaulted comparison.
  auto operator<=>(const FileIdentity&) const = default;
};

// Absent for what writing cannot replace: a device, a pipe or a directory.
std::optional<FileIdentity> identity_of(const std::filesystem::path& path);

}  // namespace gcsim
