#include "analysis/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/results/format.hpp"
#include "analysis/results/scope.hpp"
#include "runtimes/list.hpp"

namespace gcsim {
namespace {

class Figures {
 public:
  explicit Figures(const Result& result) : result_(result) {}

  [[nodiscard]] std::string plain(std::string_view key) const {
    const FigureSpec& spec = figure_spec(key);
    return format_figure(spec.of(result_), spec.measure);
  }

  // With the measurement's spread, if it has one.
  [[nodiscard]] std::string value(std::string_view key) const {
    const FigureSpec& spec = figure_spec(key);
    std::string text = plain(key);
    const auto spread = result_.spread.find(spec.path());
    if (spread == result_.spread.end() || spread->second == 0) return text;
    return text + " ± " + format_figure(spread->second, spec.measure);
  }

  // "label value, label value", of those that are known.
  [[nodiscard]] std::string list(
      std::initializer_list<std::pair<std::string_view, std::string_view>> items) const {
    std::vector<std::string> parts;
    for (const auto& [label, key] : items) {
      if (figure_spec(key).of(result_)) parts.push_back(fmt::format("{} {}", label, plain(key)));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
  }

  [[nodiscard]] std::string range(std::string_view key) const {
    const std::string low = fmt::format("{}_low", key);
    const std::string high = fmt::format("{}_high", key);
    if (figure_spec(low).of(result_) == figure_spec(high).of(result_)) return "";
    return fmt::format("likely {} to {}", value(low), value(high));
  }

  void row(std::string label, std::string_view key, std::string note = "") {
    if (figure_spec(key).of(result_)) table_.add({std::move(label), value(key), std::move(note)});
  }

  void text_row(std::string label, std::string text, std::string note = "") {
    table_.add({std::move(label), std::move(text), std::move(note)});
  }

  [[nodiscard]] std::string text() const { return table_.text(); }

 private:
  const Result& result_;
  Table table_{"lrl"};
};

std::string causes(const Tally& tally) {
  std::vector<std::string> parts;
  for (auto [name, count] : tally) {
    std::ranges::replace(name, '_', ' ');
    if (count > 0) parts.push_back(fmt::format("{} {}", name, format_count(count)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string summary(const Result& result) {
  Figures it(result);
  it.row("GC share", "gc_share", it.range("gc_share"));
  if (result.window) it.text_row("GC time for each GiB allocated", gc_time_per_gibibyte(result));
  it.row("CPU time", "total_seconds", it.range("total_seconds"));
  it.row("  mutator", "mutator_seconds", it.list({{"of which the barrier", "barrier_seconds"}}));
  it.row("  minor GC", "minor_seconds");
  it.row("  major GC", "major_seconds",
         it.list({{"slices", "slice_seconds"},
                  {"full", "explicit_seconds"},
                  {"compaction", "compaction_seconds"}}));
  it.row("Minor collections", "minor_collections", causes(result.minor_causes));
  it.row("Major collections", "major_collections", causes(result.major_causes));
  it.row("Compactions", "compactions");
  it.row("Allocated", "allocated_bytes");
  it.row("Promoted", "promoted_bytes");
  it.row("Peak heap", "peak_heap_bytes",
         result.memory.peak_resident_bytes &&
                 result.counts.peak_heap_bytes > result.memory.peak_resident_bytes
             ? "reserved: what was never touched is not resident"
             : "");
  it.row(result.window ? "Resident in the window" : "Peak resident", "peak_resident_bytes",
         it.range("peak_resident_bytes"));
  it.row("  if it ran for ever", "steady_resident_bytes");
  it.row("  minor heap", "minor_heap_bytes");
  it.row("  off-heap", "peak_off_heap_bytes");
  it.row("Strings deduplicated", "deduplicated_bytes");
  it.row("Wall clock in pauses", "paused_share");
  it.row("Delay of one request in 100", "delay_seconds");
  if (result.tree.processes > 1.0 || result.memory.extra_bytes > 0.0) {
    it.text_row("Whole command: CPU time", format_seconds(result.command_seconds()));
    it.text_row("  peak resident", format_figure(result.tree.peak_resident_bytes, Measure::bytes));
  }
  it.row("Longest pause", "max_seconds",
         it.list({{"median", "p50_seconds"}, {"p90", "p90_seconds"}, {"p99", "p99_seconds"}}));
  it.row("Least mutator share of 10 ms", "mmu_10ms",
         it.list({{"of 1 ms", "mmu_1ms"}, {"of 100 ms", "mmu_100ms"}, {"of 1 s", "mmu_1s"}}));
  it.row("GC instructions", "instructions", it.list({{"mutator", "mutator_instructions"}}));
  if (const auto& work = result.work; work.cycles) {
    it.text_row("GC work", format_large(*work.cycles),
                "CPU cycles" +
                    (work.mutator_cycles ? ", mutator " + format_large(*work.mutator_cycles) : ""));
  }
  return it.text();
}

std::string misses(const Result& result) {
  if (!result.cache.gc.last_level) return "";
  Table table("lrrrr");
  table.add({"Misses", "L1", "L2", "last level", "TLB"});
  for (const auto& [label, it] :
       {std::pair{"  GC", result.cache.gc}, {"  mutator", result.cache.mutator}}) {
    table.add({label, format_figure(it.l1, Measure::count), format_figure(it.l2, Measure::count),
               format_figure(it.last_level, Measure::count),
               format_figure(it.tlb, Measure::count)});
  }
  const bool modelled = result.kind == Result::Kind::predicted;
  return '\n' + table.text() +
         (modelled ? "  The mutator's are of allocation, pointer writes and a few reads: a trace "
                     "has no loads.\n"
                   : "");
}

std::string phases(const Result& result) {
  if (result.phases.empty()) return "";
  Table table("lrrrrrrrrr");
  table.add({"Phase", "mutator", "GC", "GC share", "allocated", "promoted", "peak heap", "minor",
             "major", "compactions"});
  for (const auto& [name, own] : result.phases) {
    std::vector<std::string> row{"  " + printable(name)};
    for (const char* key :
         {"mutator_seconds", "gc_seconds", "gc_share", "allocated_bytes", "promoted_bytes",
          "peak_heap_bytes", "minor_collections", "major_collections", "compactions"}) {
      row.push_back(Figures(own).plain(key));
    }
    table.add(std::move(row));
  }
  return '\n' + table.text();
}

std::string domains(const Result& result) {
  if (result.domains.empty()) return "";
  Table table("lrrrr");
  table.add({"Domain", "CPU time", "minor GC", "major GC", "GC share"});
  for (const auto& [name, own] : result.domains) {
    const Figures it(own);
    table.add({"  " + name, it.plain("total_seconds"), it.plain("minor_seconds"),
               it.plain("major_seconds"), it.plain("gc_share")});
  }
  return '\n' + table.text();
}

std::string flat_profile(const Result& result) {
  if (result.activity_seconds.empty() || !(result.time.total_seconds > 0.0)) return "";
  Tally rows = result.activity_seconds;
  std::ranges::stable_sort(rows, std::greater(), &Tally::value_type::second);
  Table table("rrl");
  table.add({"% time", "seconds", "name"});
  for (const auto& [name, seconds] : rows) {
    if (seconds == 0) break;
    table.add({fmt::format("{:.1f}", 100 * seconds / *result.time.total_seconds),
               fmt::format("{:.3f}", seconds), name});
  }
  return '\n' + table.text();
}

}  // namespace

std::string gc_time_per_gibibyte(const Result& result) {
  if (!(result.counts.allocated_bytes > 0.0) || !result.time.gc_seconds) return "";
  return format_figure(*result.time.gc_seconds / *result.counts.allocated_bytes * 0x1p30,
                       Measure::seconds);
}

std::string report(const Result& result) {
  const std::string window = result.window
                                 ? fmt::format(", in a window of {:.1f} s after {:.1f} s",
                                               result.window->seconds, result.window->after_seconds)
                                 : "";
  const std::string how = result.kind == Result::Kind::predicted ? "Predicted"
                          : result.runs > 1
                              ? fmt::format("Measured, median of {} runs,", result.runs)
                              : "Measured";
  return fmt::format(
      "{} for {} at {}{}{}\n{}\n{}{}{}{}{}", how, result.model, describe_settings(result), window,
      result.out_of_memory ? ": out of memory" : "", scope_line(result), summary(result),
      phases(result), domains(result), misses(result), flat_profile(result));
}

std::string report(const std::vector<Result>& results) {
  if (results.size() == 1) return report(results.front());
  Table table("lrrrrrrr");
  table.add({"Setting", "CPU time", "GC share", "minor", "major", "peak heap", "resident",
             "longest pause"});
  const bool models_differ =
      std::ranges::count(results, results.front().model, &Result::model) < std::ssize(results);
  for (const Result& result : results) {
    const Figures it(result);
    table.add({(models_differ ? result.model + ' ' : "") + describe_settings(result),
               it.value("total_seconds"), it.value("gc_share"), it.value("minor_collections"),
               it.value("major_collections"), it.value("peak_heap_bytes"),
               it.plain("peak_resident_bytes"), it.plain("max_seconds")});
  }
  const bool equalised = std::ranges::any_of(results, &Result::is_open_ended);
  return scope_line(results.front()) + table.text() +
         (equalised ? "Times and counts are for equal allocation.\n" : "");
}

}  // namespace gcsim
