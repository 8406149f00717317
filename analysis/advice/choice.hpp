// Which candidate to advise, and which to spend a run on.
#pragma once

#include "analysis/advice/forecast.hpp"
#include "analysis/advice/goal.hpp"

namespace gcsim {

// What it takes to count as within the limits.
enum class Proof : std::uint8_t {
  likely,    // the prediction is, and a run may show it
  safe,      // the top of its range is
  sure,      // and with room to spare, most of all in pauses and GC share
  measured,  // its runs were, with a margin
};

// The best for the goal. Among those that tie, less of the other cost and fewer changes win.
std::optional<Proposal> choose(const Candidates& candidates, const Goal& goal, Proof proof);
// The one that breaks the limits least.
std::optional<Proposal> nearest(const Candidates& candidates, const Goal& goal, Proof proof);

// The one whose run would decide most, if any may still beat the best that was run.
std::optional<Proposal> worth_a_run(const Forecast& forecast, const Goal& goal, bool last);
// One to fall back on, if another run may yet put `best` over a limit and nothing else has kept it.
std::optional<Proposal> reserve_for(const Proposal& best, const Candidates& candidates,
                                    const Goal& goal);

}  // namespace gcsim
