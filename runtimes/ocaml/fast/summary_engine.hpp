// OCaml's fast engine. The collector's own policy runs over a trace's summary, which says how much
// is promoted, marked and swept. Up to three exact replays say what a word of each costs.
#pragma once

#include "runtimes/ocaml/v4/rules.hpp"
#include "runtimes/ocaml/v5/rules.hpp"
#include "sim/engine.hpp"

namespace gcsim::ocaml {

std::unique_ptr<Engine> summary_engine(const Model& model, ExactEngine& exact, Ocaml4Rules rules);
std::unique_ptr<Engine> summary_engine(const Model& model, ExactEngine& exact, Ocaml5Rules rules);

SteadyState steady_state(Ocaml4Rules rules);
SteadyState steady_state(Ocaml5Rules rules);

}  // namespace gcsim::ocaml
