#include "runtimes/ocaml/measured.hpp"

#include <cstring>

#include "sim/samples.hpp"
#include "traces/error.hpp"

namespace gcsim::ocaml {
namespace {

using record::Farewell, record::Flow, record::Sample;

// The main domain's CPU time is what the others leave, so it is known only if they all ended.
void add_domains(const Farewell& farewell, Result& result) {
  if (farewell.domain_count < 2) return;
  std::vector<Sample> domains(
      farewell.domains.begin(),
      farewell.domains.begin() + std::min(farewell.domain_count, farewell.domains.size()));
  const auto others = std::span(domains).subspan(1);
  if (domains.size() == farewell.domain_count &&
      std::ranges::none_of(others, [](const Sample& it) { return it[Flow::cpu_time] == 0; })) {
    domains[0][Flow::cpu_time] = farewell.totals[Flow::cpu_time];
    for (const Sample& other : others) domains[0][Flow::cpu_time] -= other[Flow::cpu_time];
  }
  for (const Sample& domain : domains) {
    Result& own =
        result.domains.emplace_back(Result::Part{std::to_string(result.domains.size()), {}}).result;
    own.time = result_of(domain).time;
    if (domain[Flow::cpu_time] == 0)
      own.time.mutator_seconds = own.time.total_seconds = own.time.gc_share = {};
  }
  result.warnings.push_back(
      fmt::format("{} domains ran. Pauses are the main one's, and waiting for the others to stop "
                  "counts as the program's own time",
                  farewell.domain_count));
}

void add_counters(const Farewell& totals, Result& result) {
  if (totals.counter_error != 0) {
    const char* cause = totals.counter_error == ESRCH       ? "they follow one thread only"
                        : totals.counter_error == ECANCELED ? "they are read at the exit"
                        : totals.counter_error == ENOENT    ? "this machine does not offer them"
                        : totals.counter_error == ENOSYS    ? "a seccomp filter may forbid them"
                                                            : std::strerror(totals.counter_error);
    result.warnings.push_back(
        fmt::format("no hardware counters ({}): cycles and misses are left out", cause));
    return;
  }
  const auto [cycles, instructions, misses] = totals.collector_counters;
  const auto [all_cycles, all_instructions, all_misses] = totals.counters;
  result.work = {instructions, cycles, all_instructions - instructions, all_cycles - cycles};
  result.cache.gc.last_level = misses;
  result.cache.mutator.last_level = all_misses - misses;
}

}  // namespace

void complete_measurement(Result& result, const Farewell& farewell) {
  if (farewell.timed_minor_collections <
      farewell.totals[Flow::minor_collections] - (farewell.domain_count > 1)) {
    throw Error("the program replaced the runtime's collection hooks");
  }
  result.memory.minor_heap_bytes = to_bytes(Words{result.settings.at("s")}).real();
  add_counters(farewell, result);
  add_domains(farewell, result);
}

}  // namespace gcsim::ocaml
