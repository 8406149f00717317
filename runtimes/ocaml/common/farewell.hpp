// What only an OCaml process tells gcsim. See Farewell::own.
#pragma once

#include <cstdint>

namespace gcsim {

struct OcamlFarewell {
  std::uint64_t unpromoted_words;  // of young objects that are in the trace, though they died
  bool dependent_memory;
};

}  // namespace gcsim
