#include "analysis/live/figure.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>

#include "analysis/results/format.hpp"
#include "analysis/results/result_json.hpp"
#include "traces/json_file.hpp"

namespace gcsim {
namespace {

constexpr std::streamoff tail_size = 1 << 16;

std::string one_line(const Json& document) {
  return document.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// A label must be UTF-8, which the trip through JSON sees to.
std::string label_value(const std::string& text) {
  std::string value = Json::parse(one_line(text));
  boost::replace_all(value, "\\", "\\\\");
  boost::replace_all(value, "\"", "\\\"");
  boost::replace_all(value, "\n", "\\n");
  return value;
}

// Without a last line that is still being written.
std::vector<std::string> last_lines(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) throw Error("{}", std::strerror(errno));
  file.seekg(-std::clamp<std::streamoff>(file.tellg(), 0, tail_size), std::ios::end);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line) && !file.eof();) {
    boost::erase_first(line, "\xEF\xBB\xBF");
    boost::trim(line);
    if (!line.empty()) lines.push_back(line);
  }
  if (lines.empty()) throw Error("it holds no figure");
  return lines;
}

double metric_in(const std::vector<std::string>& lines, const std::string& name) {
  const auto named = [&](const std::string& line) { return line.starts_with(name + '{'); };
  if (std::ranges::count_if(lines, named) != 1)
    throw Error("it is not what gcsim measure --live writes: expected one {}", name);
  const std::string& line = *std::ranges::find_if(lines, named);
  double value = 0;
  const char* end = line.data() + line.size();
  if (std::from_chars(line.data() + line.rfind(' ') + 1, end, value).ptr != end)
    throw Error("{} is not a number", name);
  return value;
}

LiveStatus status_in(const std::vector<std::string>& lines) {
  if (lines.back().starts_with('{')) {
    const Json in = Json::parse(lines.back());
    return {in.at("overhead"), in.at("interval_seconds"), in.at("timestamp"), in.at("running")};
  }
  return {metric_in(lines, "gcsim_gc_overhead_ratio"), metric_in(lines, "gcsim_interval_seconds"),
          metric_in(lines, "gcsim_updated_timestamp_seconds"),
          metric_in(lines, "gcsim_running") != 0};
}

}  // namespace

std::string terminal_line(const LiveFigure& figure) {
  const Result& recent = figure.recent;
  return fmt::format(
      "gcsim: GC {} of {} CPU ({} since the start), {} minor, {} major, {} allocated, heap {}\n",
      format_share(figure.status.overhead), format_seconds(*recent.time.total_seconds),
      format_share(*figure.total.time.gc_share), format_count(*recent.counts.minor_collections),
      format_count(*recent.counts.major_collections), format_bytes(*recent.counts.allocated_bytes),
      format_bytes(figure.heap_bytes));
}

std::string json_line(const LiveFigure& figure) {
  const auto part = [](const Result& result) {
    const Json all = to_json(result);
    return Json{{"counts", all["counts"]}, {"time", all["time"]}};
  };
  const auto [overhead, interval, timestamp, running] = figure.status;
  return one_line({{"schema", result_schema},
                   {"kind", "live"},
                   {"program", figure.program},
                   {"timestamp", timestamp},
                   {"interval_seconds", interval},
                   {"running", running},
                   {"overhead", overhead},
                   {"heap_bytes", std::llround(figure.heap_bytes)},
                   {"recent", part(figure.recent)},
                   {"total", part(figure.total)}}) +
         '\n';
}

std::string prometheus_text(const LiveFigure& figure) {
  const std::string program = label_value(figure.program);
  std::string text;
  const auto metric = [&](std::string_view name, const char* help,
                          std::initializer_list<std::pair<std::string_view, double>> kinds) {
    text += fmt::format("# HELP gcsim_{0} {1}\n# TYPE gcsim_{0} {2}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge");
    for (const auto& [kind, value] : kinds) {
      text += fmt::format("gcsim_{}{{program=\"{}\"{}}} {}\n", name, program,
                          kind.empty() ? "" : fmt::format(",kind=\"{}\"", kind), value);
    }
  };
  const auto& time = figure.total.time;
  const auto& counts = figure.total.counts;
  metric("gc_seconds_total", "CPU time in the collector.",
         {{"minor", *time.minor_seconds},
          {"slice", *time.slice_seconds},
          {"explicit", *time.explicit_seconds},
          {"compaction", *time.compaction_seconds}});
  metric("cpu_seconds_total", "CPU time of the process.", {{"", *time.total_seconds}});
  metric("collections_total", "Collections finished.",
         {{"minor", *counts.minor_collections},
          {"major", *counts.major_collections},
          {"compaction", *counts.compactions}});
  metric("allocated_bytes_total", "Allocation in the collected heap.",
         {{"", *counts.allocated_bytes}});
  metric("promoted_bytes_total", "Promotion to the major heap.", {{"", *counts.promoted_bytes}});
  metric("heap_bytes", "Size of the major heap.", {{"", figure.heap_bytes}});
  metric("gc_overhead_ratio", "The collector's share of the CPU time in the last interval.",
         {{"", figure.status.overhead}});
  metric("interval_seconds", "Time between updates.", {{"", figure.status.interval_seconds}});
  metric("updated_timestamp_seconds", "When this was written.", {{"", figure.status.timestamp}});
  metric("running", "Zero once the program has ended.", {{"", figure.status.running ? 1 : 0}});
  return text;
}

LiveStatus read_live_status(const std::string& path) {
  try {
    const LiveStatus status = status_in(last_lines(path));
    if (!(status.overhead >= 0 && status.overhead <= 1 && status.interval_seconds > 0 &&
          std::isfinite(status.timestamp + status.interval_seconds))) {
      throw Error("its figures are impossible");
    }
    return status;
  } catch (const std::exception& error) {
    throw Error("{}: {}", path, error.what());
  }
}

}  // namespace gcsim
