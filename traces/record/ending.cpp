#include "traces/record/ending.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cmath>

#include "traces/record/ring_reader.hpp"
#include "traces/record/speed_probe.hpp"
#include "traces/warnings.hpp"

namespace gcsim::record {
namespace {

void add_timing(const Farewell& farewell, const Handled& handled, TraceEnding& ending) {
  ending.mutator_seconds = farewell.mutator_seconds;
  if (farewell.pace.back() > 0) ending.pace.assign(farewell.pace.begin(), farewell.pace.end());
  ending.recorder = {{"epochs", handled.epochs},
                     {"objects", handled.objects},
                     {"young_objects", handled.young_objects},
                     {"slots", handled.slots},
                     {"writes", handled.writes},
                     {"barriers", handled.barriers},
                     {"stack_roots", handled.stack_roots},
                     {"other_roots", handled.other_roots},
                     {"pages", farewell.heap_bytes / page_size.count},
                     {"probe_seconds", probe_seconds()}};
}

}  // namespace

void Handled::add(const Epoch& epoch) {
  ++epochs;
  objects += epoch.objects.size();
  young += epoch.totals.young_bytes;
  for (const Object& object : epoch.objects)
    (object.born_young() ? survivors : direct) += object.size;
  young_objects += epoch.totals.young_objects;
  slots += epoch.slots.size();
  writes += epoch.writes.size();
  barriers += epoch.totals.barriers;
  const auto [globals, plugins, native, stack] = epoch.totals.root_counts;
  stack_roots += stack;
  other_roots += plugins + native;
}

void Closing::check(std::string_view what, Bytes recorded, std::uint64_t counted_words) const {
  const Bytes counted = to_bytes(Words{counted_words});
  const Farewell::Reason reason = farewell.reason;
  if (recorded == counted ||
      (reason != Farewell::Reason::exit && reason != Farewell::Reason::window))
    return;
  constexpr double harmless = 0.01;
  const bool is_far_off =
      std::abs(recorded.real() - counted.real()) > harmless * handled.young.real();
  ending.complete &= !is_far_off;
  const Warning it = warning::counts_differ(to_words(recorded).count, what, counted_words);
  ending.warnings.push_back(is_far_off ? warning::incomplete_trace(it.text) : it);
}

void Closing::check_old(std::uint64_t unpromoted_words) const {
  check("promoted", handled.survivors, farewell.totals[Flow::promoted_words] + unpromoted_words);
  check("allocated old", handled.direct, farewell.totals[Flow::direct_words]);
}

TraceEnding ending_of(const Channel& channel, RunEnd end, const Handled& handled,
                      void (*conclude)(const Closing&)) {
  const Farewell& farewell = channel.farewell;
  const Farewell::Reason reason = farewell.reason;
  TraceEnding ending{.complete = reason != Farewell::Reason::failure && end.cause < RunEnd::signal,
                     .unwritten = farewell.unwritten,
                     .self_tuning = farewell.self_tuning,
                     .steering = farewell.steering,
                     .options = std::string(farewell.options.view()),
                     .end = end};
  ending.origin = Origin::here();
  ending.threads_interleave = farewell.threads_interleave;
  if (!ending.complete)
    ending.warnings.push_back(warning::incomplete_trace(interruption(farewell, end)));
  const Closing closing{farewell, handled, ending};
  closing.check("allocated young", handled.young, farewell.totals[Flow::young_words]);
  if (conclude != nullptr) conclude(closing);
  if (end.status != 0) ending.warnings.push_back(warning::recorded_failure(end.text()));
  if (farewell.mutator_seconds > 0) add_timing(farewell, handled, ending);
  if (farewell.other_memory_bytes > 0) ending.other_memory = Bytes{farewell.other_memory_bytes};
  ending.file_memory = Bytes{farewell.file_memory_bytes};
  ending.is_fork = channel.is_fork;
  for (const Sample& it : farewell.several_domains()) {
    const auto bytes = [&](Flow flow) { return word_size * static_cast<std::uint64_t>(it[flow]); };
    ending.domains.push_back({bytes(Flow::young_words) + bytes(Flow::direct_words),
                              bytes(Flow::promoted_words) + bytes(Flow::direct_words),
                              in_seconds(it[Flow::cpu_time])});
  }
  return ending;
}

// A command that fails after its main process was killed, as under timeout, ended by the clock.
RunEnd end_of_tree(RunEnd main, bool has_window, int wait_status) {
  if (has_window || (wait_status != 0 && main.cause >= RunEnd::signal)) return main;
  if (WIFSIGNALED(wait_status)) return {RunEnd::signal, WTERMSIG(wait_status)};
  return {.status = WEXITSTATUS(wait_status)};
}

}  // namespace gcsim::record
