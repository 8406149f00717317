// What each function of OCaml's runtime works for, from version 3 to 5.
#pragma once

#include <cstdint>
#include <string_view>

namespace gcsim::readers {

// In its lists of names, a final * matches anything. A name also stands for itself after "caml_",
// which old runtimes lack.
struct RuntimeActivity {
  std::string_view name;
  bool is_gc;
  std::string_view symbols;
  std::string_view common_symbols;  // which other libraries may have too
};

struct RuntimeFunction {
  const RuntimeActivity* activity = nullptr;  // null for the program's, or one of no interest
  bool is_certain = false;                    // by its name alone

  [[nodiscard]] bool is_gc() const { return activity != nullptr && activity->is_gc; }
};

// These take a bare symbol.
RuntimeFunction runtime_function(std::string_view symbol);
// Of the runtime for certain, or compiled from OCaml.
bool is_ocaml_symbol(std::string_view symbol);
// Runs finalisers, signal handlers and the like: the program's work, though the collector calls it.
bool runs_callbacks(std::string_view symbol);

// Tells whose a name such as "mark" is, by the other functions of its executable or library.
class Neighbours {
 public:
  enum class Owner : std::uint8_t { runtime, other, unknown };

  void add(std::string_view symbol);
  [[nodiscard]] bool has_ocaml() const { return has_ocaml_; }
  // Of a runtime function that is not certain.
  [[nodiscard]] Owner owner_of(std::string_view symbol) const;

 private:
  bool has_ocaml_ = false, has_collector_ = false, is_before_5_ = false, takes_backtraces_ = false;
};

// Without what compilers, linkers and profilers add: ".constprop.0", "@plt", "+0x1f", " (inlined)".
std::string_view bare_symbol(std::string_view symbol);
// An address, or a placeholder for one.
bool is_unnamed(std::string_view symbol);

}  // namespace gcsim::readers
