// How a user applies a setting to an OCaml program.
#pragma once

#include "sim/runtime.hpp"

namespace gcsim::ocaml {

PasteLines paste_lines(const Scenario& scenario, const Usage& usage);
std::vector<std::string> settings_to_search(const Result& current);
std::string off_heap_hint(const Result& current);

}  // namespace gcsim::ocaml
