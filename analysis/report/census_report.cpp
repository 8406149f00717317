#include "analysis/report/census_report.hpp"

#include <fmt/format.h>

#include "analysis/results/format.hpp"
#include "sim/runtime.hpp"
#include "traces/circumstances.hpp"
#include "traces/json_file.hpp"
#include "traces/stored_warnings.hpp"

namespace gcsim {
namespace {

std::string overview(const TraceFile& trace, const Census& census) {
  const TraceSummary& summary = trace.summary();
  const auto count = [](std::uint64_t n) { return format_count(static_cast<double>(n)); };
  const auto bytes = [](Bytes size) { return format_bytes(size.real()); };
  std::vector<std::string> settings;
  for (const auto& [name, value] : trace.header().settings)
    settings.push_back(fmt::format("{}={}", name, value));
  std::vector<std::string> events;
  for (const auto& [name, times] : census.events) events.push_back(name + ' ' + count(times));

  Table table("ll");
  table.add({"Runtime", format_command({trace.header().runtime})});
  table.add({"Command", format_command(trace.header().command)});
  if (const std::string origin = summary.ending.origin.text(); !origin.empty())
    table.add({"Recorded on", printable(origin)});
  table.add({"Arguments' digest", printable(trace.header().arguments_digest)});
  table.add({"Settings at start", format_command({fmt::format("{}", fmt::join(settings, ","))})});
  table.add({"File", fmt::format("{}, {} epochs{}", bytes(trace.file_size()), count(summary.epochs),
                                 summary.ending.complete ? "" : ", incomplete")});
  if (const auto& window = summary.ending.window)
    table.add({"Window",
               fmt::format("{:.1f} s, after {:.1f} s", window->seconds, window->after_seconds)});
  if (!summary.ending.domains.empty()) table.add({"Domains", count(summary.ending.domains.size())});
  table.add({"Allocated young",
             fmt::format("{} in {} objects", bytes(summary.young_bytes - summary.warm_up()),
                         count(census.young_objects))});
  table.add({"Allocated old", fmt::format("{} in {} objects", bytes(summary.own_direct_bytes()),
                                          count(census.direct_objects))});
  table.add({"Allocated off-heap", bytes(census.off_heap)});
  table.add({"Reachable", fmt::format("{} at most, {} at the end", bytes(census.peak_live),
                                      bytes(census.live_at_end))});
  table.add({"Writes", fmt::format("{} barrier calls, {} changes to older objects, {} to roots",
                                   count(census.barriers), count(census.writes),
                                   count(census.root_changes))});
  table.add({"Deepest stack", bytes(census.deepest_stack)});
  table.add({"Events", events.empty() ? "none" : fmt::format("{}", fmt::join(events, ", "))});
  return table.text();
}

}  // namespace

Json to_json(const TraceFile& trace, const Census& census) {
  const TraceSummary& summary = trace.summary();
  Json out{{"schema", 1},
           {"kind", "trace"},
           {"runtime", trace.header().runtime},
           {"command", trace.header().command},
           {"arguments_digest", trace.header().arguments_digest},
           {"settings", trace.header().settings},
           {"complete", summary.ending.complete},
           {"file_bytes", trace.file_size().count},
           {"epochs", summary.epochs},
           {"allocated_bytes", summary.allocated().count},
           {"direct_bytes", summary.own_direct_bytes().count},
           {"off_heap_bytes", census.off_heap.count},
           {"objects", census.young_objects + census.direct_objects},
           {"peak_live_bytes", census.peak_live.count},
           {"final_live_bytes", census.live_at_end.count},
           {"barriers", census.barriers},
           {"writes", census.writes},
           {"root_changes", census.root_changes},
           {"deepest_stack_bytes", census.deepest_stack.count},
           {"events", census.events},
           {"sizes", Json::array()},
           {"survival", Json::array()}};
  put_warnings(out, summary.ending.warnings);
  put_circumstances(out, summary.ending);
  if (const auto& window = summary.ending.window)
    out["window"] = {{"after_seconds", window->after_seconds}, {"seconds", window->seconds}};
  if (!summary.ending.domains.empty()) out["domains"] = summary.ending.domains.size();
  for (const auto& [limit, size] : census.sizes) {
    out["sizes"].push_back(
        {{"up_to_bytes", limit}, {"objects", size.objects}, {"bytes", size.bytes.count}});
  }
  for (const auto& [age, share] : census.survival) {
    out["survival"].push_back({{"age_bytes", age.count}, {"share", share}});
  }
  return out;
}

std::string report(const TraceFile& trace, const Census& census) {
  Table sizes("rrr");
  sizes.add({"Size up to", "objects", "bytes"});
  for (const auto& [limit, size] : census.sizes) {
    sizes.add({format_bytes(static_cast<double>(limit)),
               format_count(static_cast<double>(size.objects)), format_bytes(size.bytes.real())});
  }
  Table survival("rr");
  survival.add({"Age", "young bytes still reachable"});
  for (const auto& [age, share] : census.survival)
    survival.add({format_bytes(age.real()), format_share(share)});
  return fmt::format("{}\nObjects that outlive their epoch or start old:\n{}\n{}",
                     overview(trace, census), sizes.text(), survival.text());
}

}  // namespace gcsim
