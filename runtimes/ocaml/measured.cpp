#include "runtimes/ocaml/measured.hpp"

#include <cstring>

#include "runtimes/ocaml/common/farewell.hpp"
#include "sim/samples.hpp"
#include "traces/error.hpp"

namespace gcsim::ocaml {
namespace {

using record::Farewell, record::Flow, record::Sample;

// The main domain's CPU time is what the others leave.
void add_domains(const Farewell& farewell, Result& result) {
  const std::span<const Sample> domains = farewell.several_domains();
  for (Sample domain : domains) {
    if (result.domains.empty()) {
      domain[Flow::cpu_time] = farewell.totals[Flow::cpu_time];
      for (const Sample& other : domains.subspan(1))
        domain[Flow::cpu_time] -= other[Flow::cpu_time];
    }
    result.domains.push_back({std::to_string(result.domains.size()), {}});
    result.domains.back().result.time = result_of(domain).time;
  }
}

void add_counters(const Farewell& totals, Result& result) {
  if (totals.counter_error != 0) {
    const char* cause = totals.counter_error == ESRCH       ? "they follow one thread only"
                        : totals.counter_error == ECANCELED ? "they are read at the exit"
                        : totals.counter_error == ENOENT    ? "this machine does not offer them"
                        : totals.counter_error == ENOSYS    ? "a seccomp filter may forbid them"
                                                            : std::strerror(totals.counter_error);
    result.warnings.push_back(warning::no_hardware_counters(cause));
    return;
  }
  const auto [cycles, instructions, misses] = totals.collector_counters;
  const auto [all_cycles, all_instructions, all_misses] = totals.counters;
  result.work = {instructions, cycles, all_instructions - instructions, all_cycles - cycles};
  result.cache.gc.last_level = misses;
  result.cache.mutator.last_level = all_misses - misses;
}

}  // namespace

void conclude_recording(const record::Closing& closing) {
  const auto& own = closing.farewell.own<OcamlFarewell>();
  // The runtime also counts the copy that loses a race, and learns of other domains' blocks late.
  if (closing.farewell.several_domains().empty()) closing.check_old(own.unpromoted_words);
  if (!own.dependent_memory) return;
  closing.ending.steering = Steering::acts;  // so that only real runs decide
  closing.ending.warnings.push_back(dependent_memory());
}

void complete_measurement(Result& result, const Farewell& farewell) {
  if (farewell.timed_minor_collections <
      farewell.totals[Flow::minor_collections] - (farewell.domain_count > 1)) {
    throw Error("the program replaced the runtime's collection hooks");
  }
  result.memory.minor_heap_bytes = to_bytes(Words{result.settings.at("s")}).real();
  if (!result.window) add_counters(farewell, result);
  add_domains(farewell, result);
}

}  // namespace gcsim::ocaml
