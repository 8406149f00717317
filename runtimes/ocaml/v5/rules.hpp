// Where the releases of OCaml 5 differ.
#pragma once

#include <span>

#include "heap/cells/generations.hpp"
#include "runtimes/ocaml/v5/pacing.hpp"

namespace gcsim {

struct Ocaml5Rules {
  Ocaml5Pacing pacing;
  std::span<const std::uint8_t> slot_sizes;  // of the pools, in words
  bool compacts;
  bool charges_channels;  // for their buffers, as off-heap memory
  YoungWeakness weakness = YoungWeakness::promoted;
  bool has_ramps = false;  // and an explicit cycle clears debt and credit
  // A cycle sweeps, counting only live slots, and idles in a small heap before it marks.
  bool idles = false;
};

}  // namespace gcsim
