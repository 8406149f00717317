// Puts a replay's collections on the predicted run's clock of CPU seconds. The mutator is taken to
// allocate at a steady rate.
#pragma once

#include "sim/pauses.hpp"
#include "sim/pricer.hpp"

namespace gcsim {

class PauseClock {
 public:
  PauseClock(const TraceSummary& trace, const Scale& scale)
      : scale_(scale),
        running_(running_seconds(trace.ending, scale.mutator_seconds)),
        start_(to_words(trace.warm_up())),
        seconds_per_word_(scale.mutator_seconds /
                          std::max((to_words(trace.young_bytes) - start_).real(), 1.0)) {}

  // Returns when it starts, and how long it takes.
  std::pair<double, double> add(const PricedCollection& it) {
    const Words clock = it.clock - std::min(it.clock, start_);
    const double length = it.seconds * scale_.of(it.kind);
    const double stopped = length * it.stopped_share;
    stopped_ += stopped;
    if (it.stopped_share > 0)
      pauses_.add((clock - std::exchange(previous_, clock)).real() * seconds_per_word_, stopped);
    if (it.kind == Collection::minor) longest_minor_ = std::max(longest_minor_, stopped);
    return {clock.real() * seconds_per_word_ + std::exchange(collecting_, collecting_ + length),
            length};
  }

  Replayed finish(Outcome outcome) {
    Result paused;
    pauses_.report(paused, scale_.mutator_seconds + collecting_, running_ + stopped_);
    return {std::move(outcome), paused.pauses,
            longest_minor_ / std::max(*paused.pauses.max_seconds, 1e-9),
            collecting_ > 0 ? stopped_ / collecting_ : 1};
  }

 private:
  const Scale& scale_;
  double running_;
  Words start_;
  double seconds_per_word_;
  Pauses pauses_;
  Words previous_;
  double collecting_ = 0;
  double stopped_ = 0;
  double longest_minor_ = 0;
};

}  // namespace gcsim
