// Runs in every process that gcsim's command starts, before main, and decides what to do there.
#include <cerrno>

#include "runtimes/ocaml/guest/hooks/intercept.hpp"
#include "runtimes/ocaml/guest/measure/measure.hpp"
#include "runtimes/ocaml/guest/v4/runtime4.hpp"
#include "runtimes/ocaml/guest/v5/runtime5.hpp"
#include "runtimes/ocaml/guest/v5/version5.hpp"
#include "runtimes/ocaml/guest/vm/file_symbols.hpp"
#include "traces/record/guest/redirect.hpp"

namespace gcsim::record::ocaml {
namespace {

bool exports(const char* symbol) { return find_symbol(symbol) != nullptr; }

bool is_ocaml5() { return exports("caml_shared_try_alloc"); }

// The runtime has no version symbol, so its other symbols tell.
const char* obstacle(Task task) {
  if (exports("caml_interprete") || !exports("caml_globals")) {
    return "runs OCaml bytecode. Build it with ocamlopt, or use its native version (often "
           "NAME.opt)";
  }
  // It allocates on a stack of its own, and its domains' state has other fields.
  if (exports("caml_local_realloc"))
    return "was built with OxCaml, whose runtime gcsim does not know. Rebuild it with OCaml";
  if (!is_ocaml5() && (!exports("Caml_state") || !exports("caml_init_policy"))) {
    return "was built with an unknown version of OCaml. Rebuild it with 4.13 or later";
  }
  if (task == Task::record && is_ocaml5() && is_later_than_known())
    return "was built with a later OCaml than 5.5, whose rules have no model. gcsim measure works "
           "on it";
  return nullptr;
}

void attach(char** arguments) {
  if (!exports("caml_alloc_shr")) use_file_symbols();
  if (!exports("caml_alloc_shr")) return;
  std::optional<Guest> joined = Guest::join(arguments);
  if (!joined || !joined->is_wanted()) return;
  if (const char* advice = obstacle(joined->session().task)) return joined->refuse(advice);
  if (!joined->claim()) return;
  auto* guest = new Guest(std::move(*joined));
  try {
    Runtime& runtime = *(is_ocaml5() ? make_runtime5() : make_runtime4());
    guest->session().task == Task::record ? record(*guest, runtime) : measure(*guest, runtime);
  } catch (const std::exception& failure) {
    guest->give_up(failure.what());
  }
}

// No global may need a constructor: the linker would merge it with this, and drop the arguments.
[[gnu::constructor]] void on_load(int /*count*/, char** arguments) {
  const int saved = errno;
  attach(arguments);
  dlerror();  // a failed look-up must not show in the program's own dlerror
  errno = saved;
}

}  // namespace
}  // namespace gcsim::record::ocaml
