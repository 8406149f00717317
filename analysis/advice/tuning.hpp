// Spends a few runs on the settings that a search finds, and advises one. See docs/tuning.md.
#pragma once

#include "analysis/advice/answer.hpp"
#include "analysis/advice/search.hpp"

namespace gcsim {

Answer choose_by_runs(Evaluator& runs, Forecast& forecast, Search& search, const Goal& goal);

}  // namespace gcsim
