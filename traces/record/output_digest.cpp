#include "traces/record/output_digest.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdio>
#include <cstring>
#include <memory>

#include "traces/error.hpp"

namespace gcsim::record {

OutputDigest::OutputDigest(bool is_shown) {
  if (pipe2(pipe_.data(), O_CLOEXEC) != 0)
    throw Error("cannot create a pipe: {}", std::strerror(errno));
  reader_ = std::jthread([=, this](const std::stop_token& stop) { read_all(stop, is_shown); });
}

// A process that gcsim did not start may have been handed the pipe, and never close it.
void OutputDigest::read_all(const std::stop_token& stop, bool is_shown) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_64bits_reset(state.get());
  std::array<char, 1 << 16> block{};
  std::uint64_t line = 0, lines = 0;
  for (pollfd source{pipe_[0], POLLIN, 0};;) {
    const bool is_over = stop.stop_requested();
    if (poll(&source, 1, is_over ? 0 : 100) <= 0) {
      if (is_over) return;
      continue;
    }
    const ssize_t size = read(pipe_[0], block.data(), block.size());
    if (size <= 0) return;
    XXH3_64bits_update(state.get(), block.data(), size);
    digests_.in_order = XXH3_64bits_digest(state.get());
    for (const char byte : std::string_view(block.data(), size)) {
      line = (line + static_cast<unsigned char>(byte) + 1) * 0x9e3779b97f4a7c15;
      if (byte != '\n') continue;
      lines += XXH3_64bits(&line, sizeof line);
      line = 0;
    }
    digests_.of_lines = lines + line;
    if (is_shown) std::fwrite(block.data(), 1, size, stderr);
  }
}

OutputDigest::Digests OutputDigest::finish() {
  if (!reader_.joinable()) return digests_;
  close(pipe_[1]);
  reader_ = {};
  close(pipe_[0]);
  return digests_;
}

}  // namespace gcsim::record
