#include <caml/mlvalues.h>

#include "phase.h"

value gcsim_ocaml_phase_begin(value name) {
  gcsim_phase_begin(String_val(name));
  return Val_unit;
}

value gcsim_ocaml_phase_end(value unit) {
  gcsim_phase_end();
  return unit;
}
