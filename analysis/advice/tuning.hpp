// What a tuning has found, once its runs are spent. See docs/tuning.md.
#pragma once

#include "analysis/advice/answer.hpp"
#include "analysis/advice/search.hpp"

namespace gcsim {

Answer conclude_tuning(const Search& search, const Goal& goal);

}  // namespace gcsim
