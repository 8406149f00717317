// The column of an extension: an entry for each record that it adds to. See docs/trace-format.md.
#pragma once

#include <string>
#include <utility>

#include "traces/binary/varint.hpp"

namespace gcsim {

class ExtensionWriter {
 public:
  // One call for each record of the chunk. An empty entry adds nothing to it.
  void add(std::string_view entry = {}) {
    if (entry.empty()) {
      ++skipped_;
      return;
    }
    put_varint(column_, std::exchange(skipped_, 0));
    put_varint(column_, entry.size());
    column_ += entry;
  }
  [[nodiscard]] const std::string& column() const { return column_; }
  void start_chunk() {
    column_.clear();
    skipped_ = 0;
  }

 private:
  std::string column_;
  std::uint64_t skipped_ = 0;  // records since the last entry
};

class ExtensionReader {
 public:
  explicit ExtensionReader(std::string_view column = {}) : column_(column) { read_skip(); }

  // One call for each record of the chunk. Empty if it has no entry.
  ByteCursor next() {
    if (to_skip_-- > 0) return {};
    const ByteCursor entry(column_.take(column_.varint()));
    read_skip();
    return entry;
  }

 private:
  void read_skip() { to_skip_ = column_.empty() ? UINT64_MAX : column_.varint(); }

  ByteCursor column_;
  std::uint64_t to_skip_ = 0;
};

}  // namespace gcsim
