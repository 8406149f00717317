#include "analysis/report/tree_report.hpp"

#include <fmt/format.h>

#include "analysis/results/format.hpp"
#include "traces/circumstances.hpp"
#include "traces/stored_warnings.hpp"

namespace gcsim {

std::string tree_report(const TraceFile& tree) {
  struct Row {
    double processes = 0, bytes = 0, largest = 0;
  };
  std::map<std::string, Row> rows;
  for (const TraceFile& it : tree.members()) {
    Row& row =
        rows[(it.summary().ending.is_fork ? forks_of : "") + format_command(it.header().command)];
    ++row.processes;
    row.bytes += it.summary().allocated().real();
    row.largest = std::max(row.largest, it.summary().allocated().real());
  }
  std::vector<std::pair<std::string, Row>> sorted(rows.begin(), rows.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& it) { return it.second.bytes; });
  Table table("lrrr");
  table.add({"Program", "processes", "allocated", "by the largest"});
  for (const auto& [name, it] : sorted)
    table.add({name, format_count(it.processes), format_bytes(it.bytes), format_bytes(it.largest)});
  return fmt::format("{} processes on {}, in a file of {}. Recorded on {}.\n\n{}",
                     tree.summary().members.size(), printable(tree.header().runtime),
                     format_bytes(tree.file_size().real()),
                     printable(tree.summary().ending.origin.text()), table.text());
}

Json tree_json(const TraceFile& tree) {
  const TraceSummary& summary = tree.summary();
  Json out{{"schema", 1},
           {"kind", "trace"},
           {"runtime", tree.header().runtime},
           {"command", tree.header().command},
           {"complete", summary.ending.complete},
           {"file_bytes", tree.file_size().count},
           {"allocated_bytes", summary.allocated().count}};
  put_warnings(out, summary.ending.warnings);
  put_circumstances(out, summary.ending);
  for (const TraceFile& it : tree.members()) {
    out["processes"].push_back({{"command", it.header().command},
                                {"arguments_digest", it.header().arguments_digest},
                                {"fork", it.summary().ending.is_fork},
                                {"allocated_bytes", it.summary().allocated().count}});
  }
  return out;
}

}  // namespace gcsim
