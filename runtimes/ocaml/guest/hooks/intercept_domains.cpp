// The wrappers that several domains need. See intercept.hpp for what a wrapper may not do.
//
// Note [turns]. An epoch is hardly longer than a thread takes to wake. If the first domain to fill
// its nursery ended it, that domain would run ahead of the others as it never does in a plain run.
// So it waits until each of them has had as much time, or has filled its own.
#include "runtimes/ocaml/guest/hooks/intercept.hpp"
#include "runtimes/ocaml/guest/vm/room.hpp"

namespace gcsim::record::ocaml {
namespace {

bool can_meet = false;

// It is the last thing that a new domain does before it runs the program.
void modify_c_global(Value* root, Value value) {
  original<&modify_c_global>(root, value);
  if (several_domains && known_domain == nullptr && recorded_runtime->used_nursery().empty())
    own_step<&Recorder::shorten_nursery>();
}

Value spawn(Value function, Value termination) {
  std::array live{function, termination};
  expect_allocation(size_of_thread_stack(), live);
  if (!several_domains) {
    boundary(live);
    if (!can_meet) {
      recorder.attempt([] {
        throw Failure(
            "the program started a second domain, which takes OCaml 5.3 or later to record");
      });
      leave_program_alone();
      recorded_runtime->release_nursery();
    }
    several_domains = true;
  }
  return original<&spawn>(live[0], live[1]);
}

// Note [turns]
void let_others_catch_up(const Recorder& recording, Domain& own, Nanoseconds since) {
  constexpr Nanoseconds longest_turn = 500'000, longest_wait = 20'000'000;
  if (since == 0 ||
      recorded_runtime->used_nursery().size() + 2 * max_young_fields < own.epoch_length)
    return;
  const Nanoseconds filled = wall_time();
  own.is_full = true;
  spin_until([&] {
    const Nanoseconds now = wall_time();
    const auto has_had_its_turn = [&](const Domain* other) {
      const Nanoseconds start = other->running_since;
      return other->is_full ||
             (start != 0 && now - start >= std::min(filled - since, longest_turn));
    };
    return recorded_runtime->is_summoned() || now - filled > longest_wait ||
           std::ranges::all_of(recording.domains(), has_had_its_turn);
  });
}

// Waiting for the others to stop is not the program's time.
void collect_all_nurseries() {
  if (!several_domains || !recording()) return original<&collect_all_nurseries>();
  on_own([](Recorder& it, Domain& own) {
    const Nanoseconds since = own.running_since;
    it.major_work_begins(own);
    let_others_catch_up(it, own, since);
  });
  original<&collect_all_nurseries>();
  own_step<&Recorder::major_work_ends>();
}

void obey_stop() {
  if (!several_domains || !recording() || !recorded_runtime->is_summoned())
    return original<&obey_stop>();
  own_step<&Recorder::major_work_begins>();
  original<&obey_stop>();
  own_step<&Recorder::major_work_ends>();
}

// A domain that has ended does this while the others may be in a collection.
void remove_c_global(Value* root) {
  const bool locks = several_domains;
  if (locks) c_globals_lock.lock_shared();
  original<&remove_c_global>(root);
  if (locks) c_globals_lock.unlock_shared();
}

}  // namespace

void watch_domains() {
  wrap<&spawn>("caml_domain_spawn");
  can_meet = find_symbol("caml_global_barrier_num_participating") != nullptr;
  if (!can_meet) return;
  wrap<&modify_c_global>("caml_modify_generational_global_root", while_recording);
  wrap<&collect_all_nurseries>("caml_empty_minor_heaps_once", while_recording);
  wrap<&obey_stop>("caml_handle_gc_interrupt", while_recording);
  wrap<&remove_c_global>("caml_remove_generational_global_root");
}

}  // namespace gcsim::record::ocaml
