#include "traces/record/recording.hpp"

#include <mutex>

#include "traces/error.hpp"
#include "traces/record/ring_reader.hpp"
#include "traces/record/stack_merger.hpp"
#include "traces/writer.hpp"

namespace gcsim::record {
namespace {

namespace fs = std::filesystem;

// Sums over the epochs, for the self-check and for the recorder's own account.
struct Handled {
  Bytes survivors;
  std::uint64_t young_objects = 0;
  std::uint64_t slots = 0;
  std::uint64_t writes = 0;
  std::uint64_t barriers = 0;
  std::uint64_t stack_roots = 0;
  std::uint64_t other_roots = 0;
  EpochTotals last;

  void add(const Epoch& epoch) {
    last = epoch.totals;
    for (const Object& object : epoch.objects) survivors += object.size * object.born_young();
    young_objects += last.young_objects;
    slots += epoch.slots.size();
    writes += epoch.writes.size();
    barriers += last.barriers;
    const auto [globals, plugins, native, stack] = last.root_counts;
    stack_roots += stack;
    other_roots += plugins + native;
  }
};

// If the model fails, as on a heap that is too large for it, the recording goes on without.
class OptionalCompanion {
 public:
  explicit OptionalCompanion(std::unique_ptr<Companion> model) : model_(std::move(model)) {}

  template <class Action>
  void operator()(Action action) {
    try {
      if (model_) action(*model_);
    } catch (const std::exception& error) {
      model_.reset();
      failure_ = error.what();
    }
  }
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  std::unique_ptr<Companion> model_;
  std::string failure_;
};

Handled copy_records(RingReader& ring, TraceWriter& writer, OptionalCompanion& companion,
                     Dialogue& dialogue) {
  Handled handled;
  try {
    Epoch epoch;
    Event event;
    StackMerger stacks;
    for (Message message{};;) {
      transfer(ring, message);
      if (message == Message::question) {
        dialogue.answer = {};
        companion([&](Companion& it) { dialogue.answer = it.heap(); });
        dialogue.answered.ring();
      } else if (message == Message::event) {
        transfer(ring, event);
        writer.event(event);
        companion([&](Companion& it) { it.event(event); });
      } else {
        transfer(ring, epoch);
        stacks.merge(epoch.sampling);
        writer.epoch(epoch);
        companion([&](Companion& it) { it.epoch(epoch); });
        handled.add(epoch);
      }
    }
  } catch (const EndOfChannel&) {
    return handled;
  }
}

void check_total(TraceEnding& ending, std::string_view what, Bytes recorded, std::uint64_t words) {
  if (recorded == to_bytes(Words{words})) return;
  ending.warnings.push_back(
      fmt::format("self-check: the trace has {} words {}, and the runtime counted {}",
                  to_words(recorded).count, what, words));
}

TraceEnding ending_of(const Farewell& farewell, const TraceSummary& summary,
                      const Handled& handled) {
  TraceEnding ending;
  ending.self_tuning = farewell.self_tuning;
  ending.steering = farewell.steering;
  ending.options = farewell.options.view();
  if (farewell.racing_threads) {
    ending.warnings.emplace_back(
        "many threads allocate at once. Recording changes how they interleave, so promotion may "
        "be overestimated");
  }
  ending.complete = farewell.reason == Farewell::Reason::exit;
  if (!ending.complete) {
    ending.warnings.push_back(fmt::format("{}{}", incomplete_trace, interruption(farewell)));
    return ending;
  }
  check_total(ending, "allocated young", summary.young_bytes, farewell.totals[Flow::young_words]);
  check_total(ending, "promoted", handled.survivors,
              farewell.totals[Flow::promoted_words] + farewell.unpromoted_words);
  check_total(ending, "allocated old", summary.direct_bytes, farewell.totals[Flow::direct_words]);
  if (farewell.dependent_memory) {
    ending.warnings.emplace_back(
        "the program calls caml_alloc_dependent_memory, whose pressure is not in the trace");
  }
  ending.mutator_seconds = farewell.mutator_seconds;
  ending.other_memory = Bytes{farewell.other_memory_bytes};
  ending.unwritten = farewell.unwritten;
  if (farewell.pace.back() > 0) ending.pace.assign(farewell.pace.begin(), farewell.pace.end());
  ending.recorder = {{"seconds", farewell.epoch_seconds},
                     {"epochs", summary.epochs},
                     {"objects", summary.objects},
                     {"young_objects", handled.young_objects},
                     {"slots", handled.slots},
                     {"writes", handled.writes},
                     {"barriers", handled.barriers},
                     {"stack_roots", handled.stack_roots},
                     {"other_roots", handled.other_roots},
                     {"pages", farewell.heap_bytes / page_size.count}};
  return ending;
}

RecordedTrace save_trace(Channel& channel, const fs::path& path, Arguments arguments,
                         CompanionMaker make_companion) {
  RingReader ring(channel, std::chrono::milliseconds(1));
  const TraceHeader header = ring.greeting(arguments);
  TraceWriter writer(path, header);
  OptionalCompanion companion(channel.dialogue.wanted ? make_companion(header) : nullptr);
  const Handled handled = copy_records(ring, writer, companion, channel.dialogue);
  TraceEnding ending = ending_of(channel.farewell, writer.summary(), handled);
  if (!companion.failure().empty()) {
    ending.warnings.push_back("the program saw the recorder's heap, since the model stopped: " +
                              companion.failure());
  }
  while (ending.complete && channel.guest.held(std::chrono::seconds(1))) {
  }
  if (channel.exit_status != 0) {
    ending.warnings.push_back(
        fmt::format("the program failed with status {} while it was recorded. Unless a plain run "
                    "ends that way too, do not trust the trace",
                    channel.exit_status));
  }
  // No collection followed the last allocations, so only their amount is known.
  Epoch last;
  last.totals = handled.last;
  last.clear();
  last.totals.young_bytes = to_bytes(Words{channel.farewell.unsent_words});
  writer.epoch(last);
  writer.finish(std::move(ending));
  return {path, header, writer.summary(), writer.file_size()};
}

}  // namespace

fs::path trace_path(const fs::path& path, std::size_t index) {
  if (index == 0) return path;
  return fs::path(path).replace_extension(
      fmt::format("{}{}", index + 1, path.extension().string()));
}

Recording record_command(const Target& target, GuestLibraries guests, CompanionMaker companion,
                         const fs::path& output) {
  check_writable(output);
  Recording recording;
  std::mutex mutex;
  Launch launch(target, guests);
  recording.wait_status = launch.run([&](Channel& channel, std::size_t index) {
    try {
      RecordedTrace trace =
          save_trace(channel, trace_path(output, index), target.arguments, companion);
      const std::scoped_lock lock(mutex);
      recording.traces.push_back(std::move(trace));
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex);
      recording.errors.emplace_back(error.what());
    }
  });
  if (recording.traces.empty() && recording.errors.empty()) {
    recording.errors.push_back("nothing was recorded: " + launch.explain_absence());
  } else if (!target.processes.empty() && launch.session().claims > max_processes) {
    recording.errors.push_back(
        fmt::format("only the first {} processes were recorded", max_processes));
  }
  return recording;
}

}  // namespace gcsim::record
