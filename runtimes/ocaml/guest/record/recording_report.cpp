#include "runtimes/ocaml/guest/record/recording_report.hpp"

#include <unistd.h>

#include <bit>

#include "runtimes/ocaml/common/farewell.hpp"
#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::ocaml {

void RecordingReport::window_is_reached(DomainList domains) {
  has_window_ = true;
  take_memory(domains, "VmRSS");
}

void RecordingReport::window_opens() {
  runtime_.count(before_);
  before_[Flow::cpu_time] = process_cpu_time();
}

void RecordingReport::epoch_ends(DomainList domains) {
  constexpr std::uint64_t between_times = 32, before_memory = 256;
  for (Domain* domain : domains) {
    Sample& totals = farewell_.of_domain(domain->id);
    totals[Flow::young_words] += std::ssize(domain->used);
    totals[Flow::promoted_words] += static_cast<std::int64_t>(domain->promoted_words);
    totals[Flow::direct_words] += static_cast<std::int64_t>(domain->direct_words);
    totals[Flow::cpu_time] += std::exchange(domain->mutator_time, 0);
  }
  // A thread that hands its work to another, and later takes the result, does so alike each time.
  constexpr std::uint64_t handovers = 3;
  thread_changes_ += epochs_ > 0 && last_thread_ != pthread_self();
  last_thread_ = pthread_self();
  farewell_.threads_interleave = thread_changes_ > handovers;
  if (++epochs_ % between_times == 0) take_times();
  if (!has_window_ && epochs_ >= before_memory && std::has_single_bit(epochs_))
    take_memory(domains, "VmHWM");
}

void RecordingReport::take_times() { farewell_.mutator_seconds = in_seconds(mutator_time()); }

// What is left without the heaps and the recorder. Off-heap blocks are the model's to count, and at
// worst all of them are still there. That may leave too little, but never less than the program's
// files and its suspended stacks.
void RecordingReport::take_memory(DomainList domains, const char* figure) {
  const Bytes heap = runtime_.resident_major_heap();
  if (!has_window_) farewell_.heap_bytes = heap.count;
  const Bytes all = status_size(getpid(), figure);
  Bytes known = heap + resident_memory(getpid()).gcsim + builder_.footprint() + own_small_blocks() +
                off_heap_;
  for (const Domain* it : domains)
    known += resident_part(fields(it->nursery.start), it->nursery.end - it->nursery.start);
  const Bytes files = status_size(getpid(), "RssFile");
  farewell_.file_memory_bytes = files.count;
  farewell_.other_memory_bytes = std::max(all - std::min(all, known), files + stacks_).count;
}

void RecordingReport::finish(DomainList domains, std::size_t unsent) {
  Sample now{};
  runtime_.count(now);
  now[Flow::young_words] -= std::ssize(runtime_.used_nursery());
  now[Flow::direct_words] -= static_cast<std::int64_t>(unsent);
  farewell_.totals.add(before_, now);
  farewell_.unsent_words = runtime_.used_nursery().size() + unsent;
  take_times();
  if (!has_window_) take_memory(domains, "VmHWM");
  farewell_.own<OcamlFarewell>().unpromoted_words = builder_.unpromoted_words();
}

}  // namespace gcsim::record::ocaml
