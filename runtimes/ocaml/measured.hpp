// What only an OCaml process tells of its run.
#pragma once

#include "sim/result.hpp"
#include "traces/record/ending.hpp"
#include "traces/warnings.hpp"

namespace gcsim::ocaml {

inline constexpr WarningKind dependent_memory{
    "dependent_memory",
    "the program calls caml_alloc_dependent_memory, whose pressure is not in the trace"};

void conclude_recording(const record::Closing& closing);
void complete_measurement(Result& result, const record::Farewell& farewell);

}  // namespace gcsim::ocaml
