// Tells a user who gave the wrong kind of file what it is, and which command takes it.
#pragma once

#include <filesystem>

namespace gcsim::commands {

enum class FileKind : std::uint8_t { trace, measurement, shard, profile, text };

// Throws only if the file is plainly of another kind. Its reader finds all else that is wrong.
void check_kind(const std::filesystem::path& path, std::initializer_list<FileKind> wanted);

}  // namespace gcsim::commands
