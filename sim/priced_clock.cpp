#include "sim/priced_clock.hpp"

#include <cmath>

namespace gcsim {

PricedClock::PricedClock(const TraceSummary& trace, const Profile& profile, const Model& model)
    : profile_(profile),
      prices_(profile.costs(model.family.costs).cycles_without_cache),
      allocated_(std::max(trace.allocated(), word_size)),
      warm_up_(trace.warm_up()),
      pace_(trace.ending.pace) {
  if (pace_.size() > 1) return;
  const Cycles guess{to_words(allocated_).real() * profile.mutator_cycles_per_word};
  pace_ = {0, trace.ending.mutator_seconds.value_or(profile.seconds(guess))};
}

void PricedClock::collection_ended(const Ledger& ledger) {
  last_ = profile_.seconds(prices_.total(Ledger{ledger.work}));
  using enum Work;
  Ledger copying;
  for (const Work unit :
       {promoted_object, promoted_word, promoted_field, young_pointer, tenured_object, first_touch})
    copying.work[ordinal(unit)] = ledger.work[ordinal(unit)];
  copying_share_ = profile_.seconds(prices_.total(copying)) / std::max(last_, 1e-12);
}

// Before a window, the program is taken to have gone at the window's mean pace.
double PricedClock::program_seconds(Bytes allocated) const {
  const Bytes early = std::min(allocated, warm_up_);
  const double place =
      (allocated - early).real() / allocated_.real() * static_cast<double>(pace_.size() - 1);
  const std::size_t before = std::min(static_cast<std::size_t>(place), pace_.size() - 2);
  return pace_.back() * early.real() / allocated_.real() +
         std::lerp(pace_[before], pace_[before + 1], place - static_cast<double>(before));
}

}  // namespace gcsim
