// Times collections, which may nest, and sends each uninterrupted stretch to the host.
#pragma once

#include <utility>
#include <vector>

#include "traces/record/guest/counters.hpp"
#include "traces/record/guest/guest.hpp"
#include "traces/record/guest/stopwatch.hpp"

namespace gcsim::record {

class CollectionTimer {
 public:
  explicit CollectionTimer(Guest& guest) : guest_(guest), counters_(guest.session().counters) {
    open_.reserve(8);
  }

  // `allocated` tells a pause that goes on from a new one.
  void enter(Collection collection, std::uint64_t allocated) {
    if (!open_.empty()) flush();
    open_.push_back(collection);
    start(allocated != std::exchange(allocated_, allocated));
  }

  void leave() {
    if (open_.empty()) return;
    flush();
    open_.pop_back();
    if (!open_.empty()) start(false);
  }

  void finish(Totals& totals) {
    totals.counters = counters_.read();
    totals.collector_counters = in_collector_;
    totals.counter_error = counters_.error();
  }

 private:
  // Nothing allocated for longer than this is the program at work all the same.
  static constexpr Nanoseconds longest_gap = 20'000;

  void start(bool program_ran) {
    at_start_ = counters_.read();
    stopwatch_.start();
    const Nanoseconds gap = stopwatch_.started() - ended_;
    gap_ = program_ran || gap > longest_gap ? gap : 0;
  }

  void flush() {
    Stretch stretch{open_.back(), gap_, stopwatch_.stop()};
    ended_ = stopwatch_.stopped();
    const CounterValues now = counters_.read();
    for (std::size_t i = 0; i < counter_count; ++i) in_collector_[i] += now[i] - at_start_[i];
    guest_.send(Message::stretch, stretch);
  }

  Guest& guest_;
  Counters counters_;
  Stopwatch stopwatch_;
  std::vector<Collection> open_;
  std::uint64_t allocated_ = 0;
  Nanoseconds ended_ = wall_time();
  Nanoseconds gap_ = 0;
  CounterValues at_start_{};
  CounterValues in_collector_{};
};

}  // namespace gcsim::record
