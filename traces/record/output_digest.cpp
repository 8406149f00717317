#include "traces/record/output_digest.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdio>
#include <cstring>

#include "traces/error.hpp"

namespace gcsim::record {

OutputDigest::OutputDigest(bool is_shown, GuestLibraries runtimes) : runtimes_(runtimes) {
  if (pipe2(pipe_.data(), O_CLOEXEC) != 0)
    throw Error("cannot create a pipe: {}", std::strerror(errno));
  reader_ = std::jthread([=, this](const std::stop_token& stop) { read_all(stop, is_shown); });
}

// A process that gcsim did not start may have been handed the pipe, and never close it.
void OutputDigest::read_all(const std::stop_token& stop, bool is_shown) {
  std::array<char, 1 << 16> block{};
  std::string line;
  for (pollfd source{pipe_[0], POLLIN, 0};;) {
    const bool is_over = stop.stop_requested();
    if (poll(&source, 1, is_over ? 0 : 100) <= 0) {
      if (is_over) break;
      continue;
    }
    const ssize_t size = read(pipe_[0], block.data(), block.size());
    if (size <= 0) break;
    for (std::string_view rest(block.data(), size); !rest.empty();) {
      // An endless line is taken in pieces, which do not depend on how it was read.
      const std::string_view room = rest.substr(0, block.size() - line.size());
      const std::size_t taken = std::min(room.find('\n'), room.size() - 1) + 1;
      line += room.substr(0, taken);
      rest.remove_prefix(taken);
      if (line.back() != '\n' && line.size() < block.size()) continue;
      add(line);
      line.clear();
    }
    if (is_shown) std::fwrite(block.data(), 1, size, stderr);
  }
  if (!line.empty()) add(line);
}

void OutputDigest::add(std::string_view line) {
  for (const GuestLibrary& it : runtimes_) {
    if (!it.echo.empty() && line.find(it.echo) != std::string_view::npos) return;
  }
  const std::array both{digests_.in_order, XXH3_64bits(line.data(), line.size())};
  digests_.in_order = XXH3_64bits(both.data(), sizeof both);
  digests_.of_lines += both[1];
}

OutputDigest::Digests OutputDigest::finish() {
  if (!reader_.joinable()) return digests_;
  close(pipe_[1]);
  reader_ = {};
  close(pipe_[0]);
  return digests_;
}

}  // namespace gcsim::record
