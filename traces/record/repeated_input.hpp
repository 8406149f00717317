// Gives every run of a command the same standard input.
#pragma once

#include <sys/types.h>

#include <array>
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

  // The descriptor that the next run is to read.
  int begin_run();
  // Throws if the run did not get all of its input.
  void end_run();

 private:
  void stop();
  void feed(const std::stop_token& stop);
  bool is_wanted(const std::stop_token& stop, off_t& fed);
  bool keep_more(const std::stop_token& stop);

  off_t start_;    // in a file
  int kept_ = -1;  // of a pipe
  off_t kept_size_ = 0;
  bool has_ended_ = false;
  std::string failure_;
  std::array<int, 2> pipe_{-1, -1};
  std::jthread feeder_;
};

}  // namespace gcsim::record
