// The wrappers that lend Memprof's trigger to the Sampler. See intercept.hpp for what a wrapper may
// not do.
#include "runtimes/ocaml/guest/hooks/intercept.hpp"

namespace gcsim::record::ocaml {
namespace {

// OCaml 4 takes no argument, and ignores the register that is passed on.
void set_sample_trigger(void* domain) {
  original<&set_sample_trigger>(domain);
  // A domain that is still being made has no id yet.
  if (known_domain == nullptr || known_domain->collecting) return;
  on_shared([](Recorder& it, Domain& own) { it.sampler().set_trigger(own); });
}

// The last of gcsim's triggers may outlast the recording, and Memprof must not see it.
void sample_young(std::size_t fields, int from_ocaml, int blocks, const std::uint8_t* lengths) {
  const Value* trigger = recorded_runtime->sample_trigger();
  if (trigger == nullptr || !Sampler::is_ours(*trigger))
    return original<&sample_young>(fields, from_ocaml, blocks, lengths);
  on_shared([&](Recorder& it, Domain& own) {
    it.sampler().trigger_passed(own, fields + 1, {lengths, lengths == nullptr ? 0U : blocks});
  });
  recorded_runtime->renew_sample_trigger();
}

Value start_memprof(Value rate, Value depth, Value tracker) {
  history->has_memprof = true;
  on_shared([](Recorder& it) { it.sampler().stop(); });
  return original<&start_memprof>(rate, depth, tracker);
}

}  // namespace

void borrow_memprof() {
  for (const auto& [sets, samples] :
       {std::pair{"caml_memprof_renew_minor_sample", "caml_memprof_track_young"},
        std::pair{"caml_memprof_set_trigger", "caml_memprof_sample_young"}}) {
    if (find_symbol(sets) == nullptr || find_symbol(samples) == nullptr) continue;
    wrap<&sample_young>(samples);
    wrap<&set_sample_trigger>(sets);
    return wrap<&start_memprof>("caml_memprof_start");
  }
}

}  // namespace gcsim::record::ocaml
