// The memory outside the heap that the JDK's own cleaners free.
#pragma once

#include <algorithm>

#include "runtimes/hotspot/guest/vm/objects.hpp"
#include "traces/native_memory.hpp"

namespace gcsim::record::hotspot {

// The start of zlib's z_stream, which is part of its interface.
struct ZlibStream {
  const void* next_in;
  unsigned available_in;
  unsigned long total_in;
  void* next_out;
  unsigned available_out;
  unsigned long total_out;

  // With the JDK's parameters. The state and the table of hashes are written at
  // once. The window, its chains and the pending output fill as the input comes.
  [[nodiscard]] NativeBlock of_deflater() const {
    constexpr Bytes state{6 << 10};
    return {state + buffer + filled(total_in, buffer) + filled(2 * total_in, buffer) +
                filled(total_in, buffer),
            state + buffer * 4};
  }
  [[nodiscard]] NativeBlock of_inflater() const {
    constexpr Bytes state{7 << 10};
    return {state + filled(total_out, buffer / 2), state + buffer / 2};
  }

 private:
  static constexpr Bytes buffer{64 << 10};

  // Each begins within a page.
  static Bytes filled(unsigned long bytes, Bytes most) {
    return std::min(Bytes{bytes} + page_size, most);
  }
};

// Zero for any other reference. Only in a pause: a cleaner forgets a stream before it frees it.
inline NativeBlock native_block_of(Pointer reference, const Objects& objects) {
  NativeBlock block;
  objects.describe(reference, [&](Pointer first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const Pointer action = objects.target(first + i * objects.slot_size());
      const std::string_view type = action == 0 ? "" : objects.class_name(action);
      const bool deflates = type == "java/util/zip/Deflater$DeflaterZStreamRef";
      // The first long field of each is the address, and a buffer's second is the size.
      if (type == "java/nio/DirectByteBuffer$Deallocator") {
        block = {Bytes{objects.long_field(action, 1)}};
      } else if ((deflates || type == "java/util/zip/Inflater$InflaterZStreamRef") &&
                 objects.long_field(action, 0) != 0) {
        const auto stream = load<ZlibStream>(objects.long_field(action, 0));
        block = deflates ? stream.of_deflater() : stream.of_inflater();
      }
    }
  });
  return block;
}

}  // namespace gcsim::record::hotspot
