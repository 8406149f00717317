// The host's end of a channel's ring.
#pragma once

#include <chrono>

#include "traces/command_line.hpp"
#include "traces/metadata.hpp"
#include "traces/record/messages.hpp"
#include "traces/record/shared_memory.hpp"

namespace gcsim::record {

// Thrown once the guest is gone and all that it sent has been read.
struct EndOfChannel {};

class RingReader {
 public:
  RingReader(Channel& channel, std::chrono::milliseconds nap) : channel_(channel), nap_(nap) {}

  // Throws an Error if the guest never got as far as greeting.
  TraceHeader greeting(Arguments arguments);

  void bytes(void* data, std::size_t size);

 private:
  // Returns whether the guest is still there.
  bool doze();
  void wait_for_more();

  Channel& channel_;
  std::chrono::milliseconds nap_;
  std::uint64_t written_ = 0;
  std::uint64_t consumed_ = 0;
};

// Why a guest did not report at its exit.
std::string_view interruption(const Farewell& farewell);

}  // namespace gcsim::record
