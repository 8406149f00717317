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

bool is_ready(int file, short event, int patience_ms) {
  pollfd it{file, event, 0};
  return poll(&it, 1, patience_ms) > 0;
}

// False if it is stopped first.
bool await(int file, short event, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (is_ready(file, event, 5)) return true;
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
  if (kept_ >= 0) close(kept_);
}

RepeatedInput::Feed::Feed(RepeatedInput& input, bool is_alone) {
  if (input.kept_ < 0) {
    if (input.start_ < 0) return;
    // Copies of a descriptor would share their place in the file.
    if (!is_alone && (ends_[0] = open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC)) < 0)
      throw Error("cannot open the standard input for each run: {}", std::strerror(errno));
    lseek(ends_[0], input.start_, SEEK_SET);
    return;
  }
  if (pipe2(ends_.data(), O_CLOEXEC) != 0)
    throw Error("cannot create a pipe: {}", std::strerror(errno));
  fcntl(ends_[1], F_SETFL, O_NONBLOCK);
  feeder_ = std::jthread([&input, this](const std::stop_token& stop) {
    input.feed(stop, ends_);
    close(ends_[1]);
  });
}

// The reading end stays open until now, so that no write raises SIGPIPE.
RepeatedInput::Feed::~Feed() {
  feeder_ = {};
  if (ends_[0] != STDIN_FILENO) close(ends_[0]);
}

void RepeatedInput::check() const {
  if (has_ended_ && !failure_.empty())
    throw Error("cannot keep the standard input for the next run: {}. Give it as a file", failure_);
}

void RepeatedInput::feed(const std::stop_token& stop, std::array<int, 2> pipe) {
  off_t fed = 0;
  if (!is_wanted(stop, pipe, fed)) return;
  InputBlock block;
  for (;;) {
    while (fed >= kept_size_) {
      if (!keep_more(stop, fed)) return;
    }
    const ssize_t size =
        pread(kept_, block.data(), std::min<off_t>(block.size(), kept_size_ - fed), fed);
    if (size <= 0 || !await(pipe[1], POLLOUT, stop)) return;
    fed += std::max<ssize_t>(write(pipe[1], block.data(), size), 0);
  }
}

// The input may be meant for whatever runs after gcsim, as in a `while read` loop. So its first
// byte is only lent to the run, and nothing is taken until the run has read that.
bool RepeatedInput::is_wanted(const std::stop_token& stop, std::array<int, 2> pipe, off_t& fed) {
  while (kept_size_ == 0 && !has_ended_ && !is_ready(STDIN_FILENO, POLLIN, 5)) {
    if (stop.stop_requested()) return false;
  }
  if (const std::scoped_lock lock(taking_); kept_size_ == 0)
    fed = std::max<ssize_t>(tee(STDIN_FILENO, pipe[1], 1, SPLICE_F_NONBLOCK), 0);
  for (int unread = 0; ioctl(pipe[0], FIONREAD, &unread) == 0 && unread > 0; usleep(1000)) {
    if (stop.stop_requested()) return false;
  }
  return true;
}

// Returns whether there is more than `fed`, or may yet be.
bool RepeatedInput::keep_more(const std::stop_token& stop, off_t fed) {
  if (has_ended_ || stop.stop_requested()) return fed < kept_size_;
  if (!is_ready(STDIN_FILENO, POLLIN, 5)) return true;
  const std::scoped_lock lock(taking_);
  if (has_ended_ || !is_ready(STDIN_FILENO, POLLIN, 0)) return true;
  InputBlock block;
  const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
  if (size < 0 && (errno == EINTR || errno == EAGAIN)) return true;
  if (kept_size_ > most_kept) {
    failure_ = "it is over 8 GiB";
  } else if (size < 0 || pwrite(kept_, block.data(), size, kept_size_) != size) {
    failure_ = std::strerror(size < 0 ? errno : ENOSPC);
  } else {
    kept_size_ += size;
  }
  has_ended_ = size == 0 || !failure_.empty();
  return true;
}

}  // namespace gcsim::record
