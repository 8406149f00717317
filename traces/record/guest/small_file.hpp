// Reads without the C++ library's streams, which would add to every watched process's start-up.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <string>

namespace gcsim::record {

// At most `limit` bytes, and none if the file cannot be read.
inline std::string read_small_file(const char* path, std::size_t limit) {
  std::string text(limit, '\0');
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  text.resize(std::max<ssize_t>(0, ::read(file, text.data(), text.size())));
  close(file);
  return text;
}

}  // namespace gcsim::record
