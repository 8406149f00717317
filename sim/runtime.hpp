// All that code elsewhere may ask of a runtime. See docs/adding-a-runtime.md.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "heap/lifetimes/life.hpp"
#include "sim/replay.hpp"
#include "sim/result.hpp"
#include "traces/dialect.hpp"

namespace gcsim {

class RealRuntime;

// Without a baseline, nine predictions in ten are within these factors. They come from the
// validation.
struct ErrorRange {
  double ratio = 1;  // of the collector's time over the mutator's
  double total = 1;
  double memory = 1.1;  // resident
};

// How the user runs the program now. Advice has to fit it.
struct Usage {
  std::string executable{};
  std::string options{};         // as in a trace's summary
  Settings at_start{};           // on the model that the advice is for
  Settings set_by_program{};     // to other values than it found
  std::set<std::string> held{};  // that the program sets whatever it is told, as far as is known
  bool same_model = true;
  std::string model{};                 // that it runs on
  bool has_several_processes = false;  // in one run of the command
  bool are_named = false;              // by the user, so that a line is meant for no others
  Bytes off_heap{};                    // the most that it holds
  std::vector<std::string> command{};  // its words that are safe to share
  Bytes container{};                   // the limit of the one that the line is for, if any

  [[nodiscard]] Settings current() const { return overlaid(at_start, set_by_program); }
};

using Usages = std::map<const Model*, Usage>;

// What a user pastes to apply a setting. Any may be empty.
struct PasteLines {
  std::string environment{};
  std::string flags{};
  std::string source{};
  std::string note{};  // sentences to go with them

  // For a run that stands for the pasted one.
  std::string variable{};       // what a shell makes of `environment`, if that differs
  std::string runtime_flags{};  // `flags`, as the runtime itself gets them
  Settings in_source{};

  [[nodiscard]] bool empty() const {
    return environment.empty() && flags.empty() && source.empty();
  }
};

// Patterns for the flags of a real runtime that are no settings of a model.
struct OtherFlags {
  std::vector<const char*> without_effect{}, unmodelled{};  // the first wins
};

struct HeapNeeds {
  Bytes live;
  double beside_heap;    // resident in the process
  Figure most_memory{};  // of the whole command
  bool is_for_container = false;
};

// The defaults suit a stop-the-world collector that exists only as a model.
class Runtime : public Dialect {
 public:
  [[nodiscard]] virtual std::span<const Model> models() const = 0;
  // Null if gcsim cannot run its programs.
  [[nodiscard]] virtual const RealRuntime* real() const { return nullptr; }

  // Of the traces that were recorded on it.

  // Of the user's own collector, where the runtime has several. If that has no model, a stand-in.
  [[nodiscard]] virtual const Model* recorded_model(const TraceHeader& /*header*/) const {
    return nullptr;
  }
  // Its name, if it has none.
  [[nodiscard]] virtual std::string unmodelled_collector(const TraceHeader& /*header*/) const {
    return "";
  }
  [[nodiscard]] virtual LifeRules life_rules() const { return {.as_recorded = true}; }
  // See Collector::stand_in_for_cleaners.
  [[nodiscard]] virtual bool lacks_cleaners_writes() const { return false; }
  [[nodiscard]] virtual ErrorRange error_range(bool cache_model) const = 0;

  // By what share the GC work of two recordings of one program with one thread may differ.
  [[nodiscard]] virtual double recording_spread() const { return 0; }

  // Of predictions for its models.

  // Throws if the trace cannot tell what the program would do at those settings.
  virtual void check_is_modelled(const TraceHeader& /*header*/, const Scenario& /*it*/) const {}
  // Those of the recorded run that act on the collector, and that the model does not follow.
  [[nodiscard]] virtual std::vector<std::string> unmodelled_settings(const TraceHeader& /*header*/,
                                                                     const Model& /*model*/) const {
    return {};
  }
  // For `gcsim models`.
  [[nodiscard]] virtual OtherFlags other_flags(const Model& /*model*/) const { return {}; }
  // Whether a measurement of an unknown member of a family is taken to be of its last model.
  [[nodiscard]] virtual bool covers_later_versions() const { return false; }
  [[nodiscard]] virtual bool has_instruction_prices() const { return false; }
  // All but the resident memory.
  virtual void add_memory(const Outcome& outcome, Result& result) const {
    result.memory.minor_heap_bytes = to_bytes(outcome.statistics.nursery).real();
    result.memory.heap_in_use_bytes = outcome.statistics.in_use.real();
  }
  // Besides settings that are outside the family's validated ranges.
  [[nodiscard]] virtual Warnings caveats(const Model& /*model*/,
                                         const Settings& /*settings*/) const {
    return {};
  }

  // Of sweeps.

  // Those that a pasted line can switch a program to, itself first.
  [[nodiscard]] virtual std::vector<const Model*> alternatives(const Model& model) const {
    return {&model};
  }
  // As --vary takes it. A heap's limit is lowered only for a goal that is about memory.
  [[nodiscard]] virtual std::vector<std::string> default_grid(const Model& model,
                                                              const TraceHeader& /*header*/,
                                                              bool /*saves_memory*/) const {
    return model.family.default_grid;
  }
  // If so, every sweep finds the least heap that the program runs in.
  [[nodiscard]] virtual bool has_fixed_heaps() const { return false; }
  // `pinned`, with what else must be given for the real runtime to start without a complaint and
  // behave as the model does. Absent if nothing would do.
  [[nodiscard]] virtual std::optional<Settings> startable(const Settings& /*current*/,
                                                          Settings pinned) const {
    return pinned;
  }
  [[nodiscard]] virtual PasteLines lines_for(const Scenario& /*scenario*/,
                                             const Usage& /*usage*/) const {
    return {};
  }
  // The settings that `tune` tries, as --vary takes them, in round values. The first two matter
  // most. One with a single value is always given.
  [[nodiscard]] virtual std::vector<std::string> search_space(const Result& /*current*/,
                                                              bool /*saves_memory*/) const {
    return {};
  }
  // Collectors without a model that hardly pause, with heaps for a program that has at most so much
  // live data and allocates as in the run. Only real runs can judge them.
  [[nodiscard]] virtual std::vector<Scenario> concurrent_rivals(const Usage& /*usage*/,
                                                                const Result& /*run*/,
                                                                const HeapNeeds& /*needs*/) const {
    return {};
  }
  // Adds to a run of one of those what a prediction would tell of its memory.
  virtual void foresee_memory(Result& /*run*/, const HeapNeeds& /*needs*/) const {}
  // Of a program that has no trace, from the totals of one run and what is usual. It has only CPU
  // time, memory and a few counts.
  [[nodiscard]] virtual Result guess(const Result& run, const Settings& /*changes*/) const {
    return run;
  }
  // A sentence on what else to vary, if the run at its current settings suggests anything.
  [[nodiscard]] virtual std::string hint(const Result& /*current*/) const { return ""; }
};

}  // namespace gcsim
