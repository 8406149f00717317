// Reads without the C++ library's streams, which would add to every watched process's start-up.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <string>

namespace gcsim::record {

// At most `limit` bytes, and none if the file cannot be read. /proc gives a page at a time.
inline std::string read_small_file(const char* path, std::size_t limit) {
  std::string text;
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return text;
  for (ssize_t got = 1; got > 0 && text.size() < limit;) {
    const std::size_t size = text.size();
    text.resize(std::min(limit, size + 4096));
    got = ::read(file, text.data() + size, text.size() - size);
    text.resize(size + std::max<ssize_t>(0, got));
  }
  close(file);
  return text;
}

}  // namespace gcsim::record
