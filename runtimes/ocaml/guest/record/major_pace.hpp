// When the real major collector runs a cycle during a recording. It does each at once, which needs
// less memory than slices do for the same work.
//
// A program with finalisers, alarms or weak pointers can tell when cycles begin and end, so they
// then follow the model's. Otherwise, or if the model's come too seldom for what the tiny minor
// heap promotes, a cycle runs when the heap has grown enough.
#pragma once

#include "runtimes/ocaml/guest/record/plain_run.hpp"
#include "runtimes/ocaml/guest/vm/runtime.hpp"

namespace gcsim::record::ocaml {

class MajorPace {
 public:
  MajorPace(Runtime& runtime, PlainRun& plain) : runtime_(runtime), plain_(plain) {}

  void note_finaliser() { has_finalisers_ = true; }
  void start_with(std::uint64_t live_words) { live_words_ = live_words; }
  void add_words(std::size_t words) { fresh_words_ += words; }
  // Off-heap memory and the like, in cycles.
  void add_pressure(double share) { pressure_ += share; }

  // Returns whether `work` has anything to do.
  bool epoch_ended();
  // In place of a slice. Returns whether a cycle ended.
  bool work();
  // The program had a cycle run, and the model has done the same.
  void cycle_was_forced();

 private:
  [[nodiscard]] bool is_watched() const;
  [[nodiscard]] bool is_behind() const;
  [[nodiscard]] bool is_overgrown() const;
  bool catch_up();
  void finish_cycle();
  void restart();

  Runtime& runtime_;
  PlainRun& plain_;
  bool has_finalisers_ = false;
  bool following_ = false;
  std::uint64_t begun_ = 0;  // of the model's markings, as far as they have been followed
  std::uint64_t ended_ = 0;
  std::uint64_t epochs_ = 0;       // since the last cycle
  std::uint64_t last_length_ = 0;  // in epochs
  std::uint64_t fresh_words_ = 0;  // in the major heap, since the last cycle
  std::uint64_t live_words_ = 0;
  double pressure_ = 0;
};

}  // namespace gcsim::record::ocaml
