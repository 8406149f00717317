// What only a JVM tells gcsim. See Farewell::own.
#pragma once

#include <cstdint>

namespace gcsim {

struct JvmFarewell {
  std::uint64_t young_generation_bytes;  // in a measurement: the settings do not tell
  bool racing_threads;
};

}  // namespace gcsim
