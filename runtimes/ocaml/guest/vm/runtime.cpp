#include "runtimes/ocaml/guest/vm/runtime.hpp"

#include <cstdlib>
#include <utility>

namespace gcsim::record::ocaml {
namespace {

Hook exit_action = nullptr;

void exits() {
  if (const Hook action = std::exchange(exit_action, nullptr)) action();
}

// Under OCAMLRUNPARAM=c this frees the runtime's state before the process exits.
void shut_down() {
  exits();
  original<&shut_down>();
}

}  // namespace

void Runtime::watch_exit(Hook action) {
  exit_action = action;
  wrap_if_present<&shut_down>("caml_shutdown");
  std::atexit(exits);
}

}  // namespace gcsim::record::ocaml
