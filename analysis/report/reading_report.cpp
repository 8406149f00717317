#include "analysis/report/reading_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/results/format.hpp"
#include "analysis/results/result_json.hpp"

namespace gcsim::readers {
namespace {

bool is_integral(double value) { return value == std::floor(value) && std::abs(value) < 0x1p63; }

std::string plain_number(Figure value) {
  if (!value) return "-";
  return is_integral(*value) && *value >= 0 ? format_count(*value) : fmt::format("{}", *value);
}

std::string figures_table(const Reading& reading) {
  constexpr std::pair<const char*, std::string_view> rows[] = {
      {"GC share", "gc_share"},
      {"Wall clock in pauses", "paused_share"},
      {"Time", "total_seconds"},
      {"  mutator", "mutator_seconds"},
      {"GC time", "gc_seconds"},
      {"  minor", "minor_seconds"},
      {"  major", "major_seconds"},
      {"Minor collections", "minor_collections"},
      {"Major collections", "major_collections"},
      {"Compactions", "compactions"},
      {"Allocated", "allocated_bytes"},
      {"Promoted", "promoted_bytes"},
      {"Peak heap", "peak_heap_bytes"},
      {"Peak resident", "peak_resident_bytes"},
      {"Pauses", "count"},
      {"Median pause", "p50_seconds"},
      {"p99 pause", "p99_seconds"},
      {"Longest pause", "max_seconds"}};
  Table table("lrl");
  for (const auto& [label, key] : rows) {
    const FigureSpec& spec = figure_spec(key);
    if (const Figure figure = spec.of(reading.result)) {
      const bool is_bound = is_incomplete(reading.result)
                                ? !key.starts_with("p50") && !key.starts_with("p99")
                                : reading.lower_bound && key.starts_with("gc_");
      table.add({label, format_figure(figure, spec.measure), is_bound ? "a lower bound" : ""});
    }
  }
  return table.text();
}

template <class Format>
std::string tally_table(std::string_view title, const Tally& tally, Format format) {
  if (tally.empty()) return "";
  Table table("lr");
  for (const auto& [name, value] : tally) table.add({"  " + name, format(name, value)});
  return fmt::format("\n{}\n{}", title, table.text());
}

std::string counters_table(const std::vector<Reading::Counter>& counters) {
  if (counters.empty()) return "";
  Table table("lrrrl");
  table.add({"Counter", "mutator", "GC", "whole run"});
  for (const auto& [name, mutator, gc, total, note] : counters) {
    table.add({"  " + name, plain_number(mutator), plain_number(gc), plain_number(total), note});
  }
  return '\n' + table.text();
}

Json number_json(double value) {
  return is_integral(value) ? Json(std::llround(value)) : Json(value);
}

Json tally_json(const Tally& tally) {
  Json out = Json::object();
  for (const auto& [name, value] : tally) out[name] = number_json(value);
  return out;
}

Json counter_json(const Reading::Counter& counter) {
  Json out = Json::object();
  if (counter.mutator) out["mutator"] = number_json(*counter.mutator);
  if (counter.gc) out["gc"] = number_json(*counter.gc);
  if (counter.total) out["total"] = number_json(*counter.total);
  if (!counter.note.empty()) out["note"] = counter.note;
  return out;
}

}  // namespace
}  // namespace gcsim::readers

namespace gcsim {

std::string report(const Reading& reading) {
  using namespace readers;
  const auto share = [](std::string_view /*name*/, double value) { return format_share(value); };
  const auto by_name = [](std::string_view name, double value) {
    return name.ends_with("_share")     ? format_share(value)
           : name.ends_with("_seconds") ? format_seconds(value)
                                        : plain_number(value);
  };
  const Result& result = reading.result;
  Tally domains;
  for (const auto& [name, own] : result.domains) {
    domains.emplace_back(name, own.time.gc_share.value_or(0));
  }
  return fmt::format("Read as {}{}\n\n", reading.format,
                     result.model.empty() || result.model == reading.format
                         ? ""
                         : ", from " + result.model) +
         (reading.verdict.empty() ? "" : reading.verdict + "\n\n") + figures_table(reading) +
         tally_table("GC by activity", reading.gc_activities, share) +
         tally_table("Other work of the runtime", reading.runtime_activities, share) +
         tally_table("Heaviest functions outside the GC", reading.functions, share) +
         tally_table("Bare addresses", reading.unnamed, share) +
         tally_table("Causes of minor collections", result.minor_causes, by_name) +
         tally_table("Causes of major collections", result.major_causes, by_name) +
         tally_table("GC share by domain", domains, share) + counters_table(reading.counters) +
         tally_table("Details", reading.details, by_name);
}

std::string to_json_text(const Reading& reading) {
  using namespace readers;
  Json out = to_json(reading.result);
  out["format"] = reading.format;
  out["lower_bound"] = reading.lower_bound;
  if (!reading.verdict.empty()) out["verdict"] = reading.verdict;
  for (const auto& [key, tally] : {std::pair{"gc_shares", &reading.gc_activities},
                                   {"runtime_shares", &reading.runtime_activities},
                                   {"function_shares", &reading.functions},
                                   {"unnamed_shares", &reading.unnamed}}) {
    if (!tally->empty()) out["profile"][key] = tally_json(*tally);
  }
  for (const Reading::Counter& it : reading.counters) out["counters"][it.name] = counter_json(it);
  for (const Tally& block : reading.blocks) out["blocks"].push_back(tally_json(block));
  out["details"] = tally_json(reading.details);
  return pretty(out);
}

}  // namespace gcsim
