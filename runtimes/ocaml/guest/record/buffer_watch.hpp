// Finds out how much of its large buffers a program ever writes. A page that was not resident when
// a buffer got it, and never became so, was not written.
#pragma once

#include <map>

#include "runtimes/ocaml/guest/vm/values.hpp"
#include "traces/metadata.hpp"

namespace gcsim::record::ocaml {

class BufferWatch {
 public:
  void add_block(const Value* header, std::size_t words);
  void add_off_heap(const void* data, std::size_t bytes);
  // At each boundary, before anything is freed. The older a buffer, the less often it is looked at.
  void look();
  Unwritten finish();

 private:
  struct Buffer {
    Bytes size;
    bool off_heap;
    Bytes fresh;  // not resident at first
    Bytes unwritten;
    std::uint64_t born;
    bool seen = false;
  };
  using Buffers = std::map<Value, Buffer>;  // by address
  struct Totals {
    Bytes fresh;
    Bytes unwritten;
  };

  void add(Value start, Bytes size, bool off_heap);
  // Returns whether it is worth another look.
  static bool look_at(Value start, Buffer& buffer);
  Buffers::iterator retire(Buffers::iterator buffer);

  Buffers buffers_;
  std::multimap<std::uint64_t, std::pair<Value, std::uint64_t>> due_;  // an address and its birth
  std::uint64_t now_ = 0;
  std::map<std::pair<bool, std::size_t>, Totals> totals_;  // by place, and bits in the size
};

}  // namespace gcsim::record::ocaml
