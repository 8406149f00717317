#include "runtimes/ocaml/guest/v5/version5.hpp"

#include <cstdio>

#include "runtimes/ocaml/guest/vm/values.hpp"
#include "traces/record/guest/redirect.hpp"

namespace gcsim::record::ocaml {

// No symbol can tell of a release to come. Sys.ocaml_version is among that module's constants.
bool is_later_than_known() {
  constexpr std::pair latest{5, 5};
  const Value* word = Symbol{"camlStdlib__Sys.data_begin", false};
  const Value* end = Symbol{"camlStdlib__Sys.data_end", false};
  for (; word != nullptr && word + 1 < end; ++word) {
    if (tag(*word) != Tag::string || field_count(*word) - 1 > 8) continue;
    int major = 0, minor = 0;
    // NOLINTNEXTLINE(cert-err34-c): the fields are too short to overflow
    if (std::sscanf(reinterpret_cast<const char*>(word + 1), "%2d.%2d.", &major, &minor) == 2)
      return std::pair(major, minor) > latest;
  }
  return false;
}

std::string name_of_version_5() {
  if (is_later_than_known()) return "ocaml-5";
  for (const auto& [symbol, version] : {std::pair{"caml_mark_roots_stw", "ocaml-5.5"},
                                        {"caml_ml_gc_ramp_up", "ocaml-5.4"},
                                        {"caml_memprof_scan_roots", "ocaml-5.3"},
                                        {"caml_compact_heap", "ocaml-5.2"},
                                        {"caml_major_slice_epoch", "ocaml-5.1"}}) {
    if (find_symbol(symbol) != nullptr) return version;
  }
  return "ocaml-5.0";
}

}  // namespace gcsim::record::ocaml
