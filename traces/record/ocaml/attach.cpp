// Runs in every process that gcsim's command starts, before main, and decides what to do there.
#include <cerrno>

#include "traces/record/guest/redirect.hpp"
#include "traces/record/ocaml/intercept4.hpp"
#include "traces/record/ocaml/measure4.hpp"

namespace gcsim::record::ocaml {
namespace {

bool exports(const char* symbol) { return find_symbol(symbol) != nullptr; }

// The runtime has no version symbol, so its other symbols tell.
const char* obstacle() {
  if (exports("caml_interprete") || !exports("caml_globals")) {
    return "runs OCaml bytecode. Build it with ocamlopt, or use its native version (often "
           "NAME.opt)";
  }
  if (!exports("Caml_state") || !exports("caml_init_policy")) {
    return "was built with an unknown version of OCaml. Rebuild it with 4.13 or 4.14";
  }
  return nullptr;
}

void attach(char** arguments) {
  if (!exports("caml_alloc_shr")) return;
  std::optional<Guest> joined = Guest::join(arguments);
  if (!joined) return;
  if (const char* advice = obstacle()) return joined->refuse(advice);
  if (!joined->claim()) return;
  auto* guest = new Guest(std::move(*joined));
  try {
    guest->session().task == Task::record ? record_ocaml4(*guest) : measure_ocaml4(*guest);
  } catch (const std::exception& failure) {
    guest->give_up(failure.what());
  }
}

[[gnu::constructor]] void on_load(int /*count*/, char** arguments) {
  const int saved = errno;
  attach(arguments);
  dlerror();  // a failed look-up must not show in the program's own dlerror
  errno = saved;
}

}  // namespace
}  // namespace gcsim::record::ocaml
