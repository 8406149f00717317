// The parsers of --set, --vary and limits. The first line is a model, and the next is --set.
#include <boost/algorithm/string/split.hpp>
#include <cstdlib>

#include "analysis/compare/compare.hpp"
#include "analysis/sweep/scenarios.hpp"
#include "analysis/sweep/shards.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace gcsim {

void fuzz(std::string_view input) {
  std::vector<std::string> lines;
  boost::split(lines, input, [](char c) { return c == '\n'; });
  unless_refused([&] { parse_bytes(lines.back()); });
  unless_refused([&] { parse_seconds(lines.back()); });
  unless_refused([&] { parse_shard(lines.back()); });
  unless_refused([&] { parse_tolerances(lines.back()); });
  if (lines.size() < 2) return;

  SweepPlan request;
  request.traces = {"trace"};
  request.models = {lines[0]};
  request.set = {lines[1]};
  request.vary = {lines.begin() + 2, lines.end()};
  const Scenario last = scenarios_of(request, {}, [](std::span<const Scenario> all) {
                          return std::vector(all.size(), Bytes{5 << 20});
                        }).grid.back();
  // What is printed must parse to the same.
  const std::string printed = format_settings(last.model->settings, last.pinned);
  try {
    if (parse_settings(last.model->settings, {&printed, 1}) != last.pinned) std::abort();
  } catch (const Error&) {
    std::abort();
  }
}

}  // namespace gcsim
