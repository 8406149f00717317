// The column of the extension `sites`. See docs/trace-format.md.
#pragma once

#include <string>
#include <vector>

#include "traces/event.hpp"
#include "traces/varint.hpp"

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
  void epoch(const Epoch& epoch);
  void event() { ++skipped_; }
  [[nodiscard]] const std::string& column() const { return column_; }
  void start_chunk();

 private:
  SamplingCheck check_;
  std::string column_;
  std::string entry_;
  std::uint64_t skipped_ = 0;  // records since the last entry
  std::uint64_t stacks_ = 0;
};

class SitesDecoder {
 public:
  void start_chunk(std::string_view column);
  // After each record of the chunk.
  [[gnu::noinline]] void epoch(Epoch& epoch);
  void event() { next_entry(); }

 private:
  ByteCursor next_entry();
  void read_gap();

  SamplingCheck check_;
  ByteCursor column_;
  std::uint64_t to_skip_ = 0;
  std::uint64_t stacks_ = 0;
};

}  // namespace gcsim
