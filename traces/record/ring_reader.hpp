// The host's end of a channel's ring.
#pragma once

#include <chrono>
#include <functional>

#include "traces/command_line.hpp"
#include "traces/error.hpp"
#include "traces/metadata.hpp"
#include "traces/record/shared/messages.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record {

// Thrown once the guest is gone or overdue, and all that it sent has been read.
struct EndOfChannel {};

class RingReader {
 public:
  // `is_overdue` says when to stop waiting for a guest that sends nothing.
  RingReader(Channel& channel, std::chrono::milliseconds nap, std::function<bool()> is_overdue)
      : channel_(channel), nap_(nap), is_overdue_(std::move(is_overdue)) {}

  // Throws an Error if the guest never got as far as greeting.
  TraceHeader greeting(Arguments arguments);

  void bytes(void* data, std::size_t size);

 private:
  // Returns whether the guest is still there.
  bool doze();
  void wait_for_more();

  Channel& channel_;
  std::chrono::milliseconds nap_;
  std::function<bool()> is_overdue_;
  std::uint64_t written_ = 0;
  std::uint64_t consumed_ = 0;
};

// Why a guest did not report at its exit.
std::string interruption(const Farewell& farewell, RunEnd end = {RunEnd::unseen});
// It is no fault in one process of several, which may well be idle.
class EmptyWindow : public Error {
 public:
  using Error::Error;
};
// Throws the reason why there is nothing to tell of a window.
[[noreturn]] void fail_for_empty_window(const Channel& channel, RunEnd end);

}  // namespace gcsim::record
