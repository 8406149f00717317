// How one program's time and memory relate to a profile's prices.
#pragma once

#include "sim/machine/profile.hpp"
#include "sim/runtime.hpp"

namespace gcsim {

struct Scale {
  double minor = 1;
  double major = 1;
  double mutator = 1;          // of its ledger
  double mutator_seconds = 0;  // the part that no setting changes
  double other_bytes = 0;      // resident memory that the collector does not manage
  double resident = 1;         // of the memory that it does

  [[nodiscard]] double of(Collection collection) const {
    return collection == Collection::minor ? minor : major;
  }
};

// The cycles of a mutator's ledger that depend on the settings: its misses and page faults.
Cycles setting_dependent(const PriceList& prices, Ledger mutator);

// The wall clock outside pauses, for a program that takes so much CPU time there.
double running_seconds(const TraceEnding& ending, double mutator_seconds);

Scale scale_from_recording(const Trace& trace, const Profile& profile);

// Measured over predicted minor collections. Far from one, the collector sized its heap otherwise
// than the model did, and the other differences then say little about other settings.
double pace_ratio(const Result& predicted, const Result& measured);

// A baseline that hardly collects, or hardly runs one generation's collector, says little about it.
// So both sides of a ratio of times are padded with so many seconds.
double padding_of(const Result& predicted);

// `predicted` is the prediction at the baseline's settings, made with `scale`.
Scale scale_to_baseline(Scale scale, const Result& predicted, const Result& baseline);

}  // namespace gcsim
