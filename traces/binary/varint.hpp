// Unsigned LEB128 numbers in a byte string.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "traces/error.hpp"

namespace gcsim {

inline void put_varint(std::string& out, std::uint64_t n) {
  for (; n >= 0x80; n >>= 7) out.push_back(static_cast<char>(n | 0x80));
  out.push_back(static_cast<char>(n));
}

// Differences wrap around, and zigzag so that small ones of either sign are short.
inline void put_difference(std::string& out, std::uint64_t difference) {
  put_varint(out, (difference << 1) ^ (0 - (difference >> 63)));
}

class ByteCursor {
 public:
  ByteCursor() = default;
  explicit ByteCursor(std::string_view bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  [[nodiscard]] bool empty() const { return at_ == end_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - at_); }

  std::uint8_t byte() {
    if (empty()) overrun();
    return static_cast<std::uint8_t>(*at_++);
  }

  std::string_view take(std::uint64_t count) {
    if (count > size()) overrun();
    at_ += count;
    return {at_ - count, count};
  }

  std::uint64_t varint() {
    std::uint64_t n = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t next = byte();
      n |= (next & 0x7f) << shift;
      if (next < 0x80) return n;
    }
    throw Error("a number is longer than 64 bits");
  }

  std::uint64_t varint(std::uint64_t limit, const char* what) {
    const std::uint64_t n = varint();
    if (n > limit) too_large(what, n, limit);
    return n;
  }

  std::uint64_t difference() {
    const std::uint64_t n = varint();
    return (n >> 1) ^ (0 - (n & 1));
  }

 private:
  [[noreturn, gnu::noinline]] static void overrun() { throw Error("a record runs past its chunk"); }
  [[noreturn, gnu::noinline]] static void too_large(const char* what, std::uint64_t n,
                                                    std::uint64_t limit) {
    throw Error("{} is {}, over the limit of {}", what, n, limit);
  }

  const char* at_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace gcsim
