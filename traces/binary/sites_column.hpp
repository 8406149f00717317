// The entries of the extension `sites`. See docs/trace-format.md.
#pragma once

#include <string>
#include <vector>

#include "traces/binary/varint.hpp"
#include "traces/event.hpp"

namespace gcsim {

// Throws unless each epoch's samples name only what exists by then.
class SamplingCheck {
 public:
  void operator()(const Epoch& epoch);

 private:
  std::size_t frames_ = 0;
  std::vector<std::uint8_t> depths_{0};  // of each stack
};

class SitesEncoder {
 public:
  // Empty if the epoch has no samples. It lasts until the next call.
  std::string_view entry(const Epoch& epoch);

 private:
  SamplingCheck check_;
  std::string entry_;
  std::uint64_t stacks_ = 0;
};

class SitesDecoder {
 public:
  [[gnu::noinline]] void read(ByteCursor in, Epoch& epoch);

 private:
  SamplingCheck check_;
  std::uint64_t stacks_ = 0;
};

}  // namespace gcsim
