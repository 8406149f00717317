// What each function of OCaml's runtime works for, from version 3 to 5.
#pragma once

#include <string_view>

namespace gcsim::readers {

struct RuntimeActivity {
  std::string_view name;
  bool is_gc;
  // Without "caml_", which old runtimes lack. A final * matches anything.
  std::string_view symbols;
};

// Null for a function of the program, or one of no interest.
const RuntimeActivity* activity_of(std::string_view symbol);

// Without what compilers, linkers and profilers append: ".constprop.0", "@plt", "+0x1f", "_[k]".
std::string_view bare_symbol(std::string_view symbol);
// An address, or a placeholder for one.
bool is_unnamed(std::string_view symbol);

}  // namespace gcsim::readers
