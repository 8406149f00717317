// Where the releases of OCaml 5 differ.
#pragma once

#include <span>

#include "runtimes/ocaml/v5/pacing.hpp"

namespace gcsim {

struct Ocaml5Rules {
  Ocaml5Pacing pacing;
  std::span<const std::uint8_t> slot_sizes;  // of the pools, in words
  bool compacts;
  bool charges_channels;  // for their buffers, as off-heap memory
};

}  // namespace gcsim
