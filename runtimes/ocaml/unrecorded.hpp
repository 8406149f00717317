// What can be said of an OCaml program without a trace.
#pragma once

#include "sim/real_runtime.hpp"

namespace gcsim::ocaml {

std::string variable_for_statistics();
std::optional<Sketch> sketch_of(std::span<const Tally> statistics, std::span<const Model> models);
Result guess_from(const Result& run, const Settings& changes);

}  // namespace gcsim::ocaml
