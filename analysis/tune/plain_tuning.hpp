// Tunes a command that gcsim cannot record, by plain runs. See docs/tuning.md.
#pragma once

#include "analysis/advice/answer.hpp"
#include "analysis/tune/runner.hpp"

namespace gcsim {

// `obstacle` is why it has no trace, or none of most of its work. That is thrown as an Error unless
// the runtime's statistics show clearly more than the `recorded` allocation.
Answer tune_by_statistics(Runner& runner, const Goal& goal, const std::string& obstacle,
                          Bytes recorded);

// With the trace of another build of the same program.
Answer tune_by_prior(Runner& runner, const Goal& goal, const std::filesystem::path& trace,
                     PredictionOptions options);

}  // namespace gcsim
