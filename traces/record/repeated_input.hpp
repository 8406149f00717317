// Gives every run of a command the same standard input.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <string>
#include <thread>

namespace gcsim::record {

// A file is wound back. What comes through a pipe is kept in a temporary file, as far as a run
// reads it. A terminal is left alone.
class RepeatedInput {
 public:
  // Throws if the command names a pipe of the shell's, as <(...) does, which only one run can read.
  explicit RepeatedInput(std::span<const std::string> command);
  RepeatedInput(const RepeatedInput&) = delete;
  RepeatedInput& operator=(const RepeatedInput&) = delete;
  ~RepeatedInput();

  // What one run reads. Several may be open at once.
  class Feed {
   public:
    explicit Feed(RepeatedInput& input, bool is_alone = true);
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;
    ~Feed();

    [[nodiscard]] int descriptor() const { return ends_[0]; }

   private:
    std::array<int, 2> ends_{0, -1};
    std::jthread feeder_;
  };

  // Throws if a run did not get all of its input.
  void check() const;

 private:
  void feed(const std::stop_token& stop, std::array<int, 2> pipe);
  bool is_wanted(const std::stop_token& stop, std::array<int, 2> pipe, off_t& fed);
  bool keep_more(const std::stop_token& stop, off_t fed);

  off_t start_;    // in a file
  int kept_ = -1;  // of a pipe
  std::mutex taking_;
  std::atomic<off_t> kept_size_ = 0;
  std::atomic<bool> has_ended_ = false;
  std::string failure_;
};

}  // namespace gcsim::record
