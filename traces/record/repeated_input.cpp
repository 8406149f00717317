#include "traces/record/repeated_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <regex>

#include "traces/error.hpp"

namespace gcsim::record {
namespace {

constexpr off_t most_kept = off_t{8} << 30;
using InputBlock = std::array<char, 1 << 16>;

bool is_stream(int file) {
  struct stat it {};
  return fstat(file, &it) == 0 && (S_ISFIFO(it.st_mode) || S_ISSOCK(it.st_mode));
}

void refuse_pipes(std::span<const std::string> command) {
  static const std::regex descriptor(R"(/(?:dev|proc/self)/fd/(\d{2,4}))");
  for (const std::string& word : command) {
    std::smatch found;
    if (!std::regex_search(word, found, descriptor)) continue;
    const int file = std::stoi(found[1]);
    if (is_stream(file) && (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY) {
      throw UsageError("{} is a pipe, which only the first run could read. Put its data in a file",
                       found.str());
    }
  }
}

// False if it is stopped first.
bool await(int file, short event, const std::stop_token& stop) {
  pollfd it{file, event, 0};
  while (!stop.stop_requested()) {
    if (poll(&it, 1, 5) > 0) return true;
  }
  return false;
}

}  // namespace

RepeatedInput::RepeatedInput(std::span<const std::string> command)
    : start_(lseek(STDIN_FILENO, 0, SEEK_CUR)) {
  refuse_pipes(command);
  if (!is_stream(STDIN_FILENO)) return;
  std::string name = std::filesystem::temp_directory_path() / "gcsim-XXXXXX";
  kept_ = mkostemp(name.data(), O_CLOEXEC);
  if (kept_ < 0) throw Error("cannot create {}: {}", name, std::strerror(errno));
  unlink(name.c_str());
}

RepeatedInput::~RepeatedInput() {
  stop();
  if (kept_ >= 0) close(kept_);
}

int RepeatedInput::begin_run() {
  stop();
  if (kept_ < 0) {
    if (start_ >= 0) lseek(STDIN_FILENO, start_, SEEK_SET);
    return STDIN_FILENO;
  }
  if (pipe2(pipe_.data(), O_CLOEXEC) != 0)
    throw Error("cannot create a pipe: {}", std::strerror(errno));
  fcntl(pipe_[1], F_SETFL, O_NONBLOCK);
  feeder_ = std::jthread([this](const std::stop_token& stop) {
    feed(stop);
    close(pipe_[1]);
  });
  return pipe_[0];
}

void RepeatedInput::end_run() {
  stop();
  if (!failure_.empty())
    throw Error("cannot keep the standard input for the next run: {}. Give it as a file", failure_);
}

// The reading end stays open until then, so that no write raises SIGPIPE.
void RepeatedInput::stop() {
  feeder_ = {};
  if (pipe_[0] >= 0) close(std::exchange(pipe_[0], -1));
}

void RepeatedInput::feed(const std::stop_token& stop) {
  off_t fed = 0;
  if (kept_size_ == 0 && !is_wanted(stop, fed)) return;
  InputBlock block;
  for (;;) {
    while (fed >= kept_size_) {
      if (!keep_more(stop)) return;
    }
    const ssize_t size = pread(kept_, block.data(), block.size(), fed);
    if (size <= 0 || !await(pipe_[1], POLLOUT, stop)) return;
    fed += std::max<ssize_t>(write(pipe_[1], block.data(), size), 0);
  }
}

// The input may be meant for whatever runs after gcsim, as in a `while read` loop. So its first
// byte is only lent to the run, and nothing is taken until the run has read that.
bool RepeatedInput::is_wanted(const std::stop_token& stop, off_t& fed) {
  if (has_ended_ || !await(STDIN_FILENO, POLLIN, stop)) return false;
  fed = std::max<ssize_t>(tee(STDIN_FILENO, pipe_[1], 1, SPLICE_F_NONBLOCK), 0);
  for (int unread = 0; ioctl(pipe_[0], FIONREAD, &unread) == 0 && unread > 0; usleep(1000)) {
    if (stop.stop_requested()) return false;
  }
  return true;
}

bool RepeatedInput::keep_more(const std::stop_token& stop) {
  if (has_ended_ || !await(STDIN_FILENO, POLLIN, stop)) return false;
  InputBlock block;
  const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
  if (size < 0 && (errno == EINTR || errno == EAGAIN)) return true;
  if (kept_size_ > most_kept) {
    failure_ = "it is over 8 GiB";
  } else if (size < 0 || pwrite(kept_, block.data(), size, kept_size_) != size) {
    failure_ = std::strerror(size < 0 ? errno : ENOSPC);
  }
  has_ended_ = size == 0 || !failure_.empty();
  if (!has_ended_) kept_size_ += size;
  return !has_ended_;
}

}  // namespace gcsim::record
