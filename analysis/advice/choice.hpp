// The two rules of a tuning: which setting to advise, and which to run next. Each takes a goal that
// is around the forecast's current settings.
#pragma once

#include "analysis/advice/advice.hpp"
#include "analysis/advice/forecast.hpp"

namespace gcsim {

// Of those that were run and keep the limits, the best expected. It must be clearly better than
// current settings that fit. Absent if nothing fits.
std::optional<Proposal> advised(const Forecast& forecast, const Goal& goal);

// The one whose runs are expected to improve that advice most. Absent if none is worth its time.
std::optional<Proposal> next_run(const Forecast& forecast, const Goal& goal, std::size_t runs_left);

// Its error reaches at least what the plain difference of the two settings' runs shows.
Gain gain_of(const Forecast& forecast, const Proposal& proposal);

// Of those that may run at all, the one that breaks the limits least.
std::optional<Proposal> nearest(const Forecast& forecast, const Goal& goal, bool was_run);

// Makes runs by those rules. `explore` may add candidates before each.
void spend_runs(Forecast& forecast, const Goal& goal, Evaluator& runs,
                const std::function<void()>& explore = {});

}  // namespace gcsim
