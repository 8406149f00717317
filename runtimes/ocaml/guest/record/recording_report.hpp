// Keeps the farewell of an OCaml recording up to date, so that a program that is killed has one.
#pragma once

#include "runtimes/ocaml/guest/record/epoch_builder.hpp"

namespace gcsim::record::ocaml {

class RecordingReport {
 public:
  RecordingReport(Farewell& farewell, const Runtime& runtime, const EpochBuilder& builder)
      : farewell_(farewell), runtime_(runtime), builder_(builder) {}

  // A window's memory is taken before the recorder adds its own, and its counts start after that.
  void window_is_reached(DomainList domains);
  void window_opens();
  // The child's CPU clock starts from zero.
  void was_forked() { before_[Flow::cpu_time] = overhead_ = 0; }

  void add_overhead(Nanoseconds time) { overhead_ += time; }
  void add_off_heap(Bytes size) { off_heap_ += size; }
  void note_suspended_stacks(Bytes peak) { stacks_ = peak; }
  // Before the domains' logs are emptied.
  void epoch_ends(DomainList domains);
  // `unsent` are the calling domain's direct words since the last epoch.
  void finish(DomainList domains, std::size_t unsent);

  [[nodiscard]] Nanoseconds mutator_time() const {
    return process_cpu_time() - before_[Flow::cpu_time] - overhead_;
  }

 private:
  void take_times();
  void take_memory(DomainList domains, const char* figure);

  Farewell& farewell_;
  const Runtime& runtime_;
  const EpochBuilder& builder_;
  Sample before_{};  // the window
  bool has_window_ = false;
  std::uint64_t epochs_ = 0;
  pthread_t last_thread_{};  // that ended one
  std::uint64_t thread_changes_ = 0;
  std::atomic<Nanoseconds> overhead_ = 0;  // in collections, and in turning them into epochs
  Bytes off_heap_;
  Bytes stacks_;
};

}  // namespace gcsim::record::ocaml
