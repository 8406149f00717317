#include "analysis/sweep/grounds.hpp"

#include "traces/error.hpp"

namespace gcsim {

void check_is_whole(const TraceFile& trace, std::span<const Result> baseline) {
  const TraceEnding& ending = trace.summary().ending;
  const int usual_status = baseline.empty() ? 0 : baseline.front().end.status;
  std::string cause(cause_of_giving_up(ending));
  if (is_crash(ending.end.signal_number) ||
      (ending.end.status != 0 && ending.end.status != usual_status))
    cause = ending.end.text();
  if (cause.empty()) return;
  throw Error(
      "{}: it may hold only part of the run, since {}. Give --partial to tune what it holds{}",
      trace.path().string(), cause,
      ending.end.status != 0 ? ", or a --baseline that ends the same way" : "");
}

void check_peak_is_known(Subject& subject, const Goal& goal) {
  if (!goal.memory_bytes || !subject.exact().current_outcome().statistics.live_data_grows) return;
  throw Error(
      "the program's live data grew throughout the window, so no setting can be said to keep a "
      "limit "
      "on memory. Give a longer --after, or look for a leak with gcsim sites");
}

}  // namespace gcsim
