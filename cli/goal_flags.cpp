#include "cli/goal_flags.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>

#include "analysis/sweep/request.hpp"

namespace gcsim::cli {
namespace {

double parse_share(const std::string& text) {
  double percent = 0;
  const char* end = text.data() + text.size() - text.ends_with('%');
  if (std::from_chars(text.data(), end, percent).ptr != end || !(percent > 0 && percent <= 100))
    throw UsageError("--max-gc-share {}: expected a percentage such as 10", text);
  return percent / 100;
}

}  // namespace

std::vector<Option> GoalFlags::with(std::vector<Option> options) {
  options.insert(
      options.end(),
      {{"--max-memory", &memory_, "The most resident memory to allow, as in 500MiB"},
       {"--max-pause", &pause_, "The longest pause to allow, as in 20ms"},
       {"--max-p99", &p99_, "The same for the 99th percentile of the pauses"},
       {"--max-gc-share", &share_, "The most of the CPU time that GC may take, in percent"},
       {"--minimize,--minimise", &minimize_, "time (the default) or memory, within those limits"}});
  return options;
}

Goal GoalFlags::goal() const {
  Goal goal{.least_memory = boost::iequals(minimize_, "memory")};
  if (!goal.least_memory && !boost::iequals(minimize_, "time"))
    throw UsageError("--minimize {}: expected time or memory", minimize_);
  if (!memory_.empty()) goal.memory_bytes = parse_bytes(memory_).real();
  if (goal.memory_bytes && *goal.memory_bytes < (1 << 20) && std::isdigit(memory_.back()) != 0)
    throw UsageError("--max-memory {0}: give a unit, as in {0}MiB", memory_);
  if (!pause_.empty()) goal.pause_seconds = parse_seconds(pause_);
  if (!p99_.empty()) goal.p99_seconds = parse_seconds(p99_);
  if (!share_.empty()) goal.gc_share = parse_share(share_);
  return goal;
}

}  // namespace gcsim::cli
