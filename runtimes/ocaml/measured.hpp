// What only an OCaml process tells of its run.
#pragma once

#include "sim/result.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::ocaml {

void complete_measurement(Result& result, const record::Farewell& farewell);

}  // namespace gcsim::ocaml
