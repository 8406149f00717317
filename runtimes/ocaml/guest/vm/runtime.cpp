#include "runtimes/ocaml/guest/vm/runtime.hpp"

#include <pthread.h>

#include <cstdlib>
#include <utility>

namespace gcsim::record::ocaml {
namespace {

const Guest* exiting_guest = nullptr;
Hook exit_action = nullptr;
bool (*before_fork)() = nullptr;
void (*in_forked_child)(bool) = nullptr;
thread_local bool fork_is_announced = false;

void exits() {
  if (const Hook action = std::exchange(exit_action, nullptr)) action();
}

// Under OCAMLRUNPARAM=c this frees the runtime's state before the process exits.
void shut_down() {
  exits();
  original<&shut_down>();
}

Value exit_at_once(Value status) {
  exits();
  exiting_guest->note_exit(static_cast<int>(status >> 1));
  return original<&exit_at_once>(status);
}

Value fork_process(Value unit) {
  fork_is_announced = before_fork();
  return original<&fork_process>(unit);
}

// OCaml 5 puts caml_ before the names of its Unix library.
template <auto Wrapper>
void wrap_unix(const std::string& name) {
  wrap_if_present<Wrapper>((find_symbol(name.c_str()) != nullptr ? name : "caml_" + name).c_str());
}

}  // namespace

void Runtime::watch_forks(bool (*announce)(), void (*in_child)(bool)) {
  before_fork = announce;
  in_forked_child = in_child;
  wrap_unix<&fork_process>("unix_fork");
  pthread_atfork(
      nullptr, [] { fork_is_announced = false; },
      [] { in_forked_child(std::exchange(fork_is_announced, false)); });
}

void Runtime::watch_exit(const Guest& guest, Hook action) {
  exiting_guest = &guest;
  wrap_unix<&exit_at_once>("unix_exit");
  exit_action = action;
  wrap_if_present<&shut_down>("caml_shutdown");
  std::atexit(exits);
}

}  // namespace gcsim::record::ocaml
