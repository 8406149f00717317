#include "analysis/measure/measured_tree.hpp"

#include "analysis/results/point.hpp"
#include "runtimes/list.hpp"

namespace gcsim {
namespace {

std::vector<Allocator> allocators_of(std::span<const MeasuredProcess> processes) {
  std::vector<Allocator> all;
  all.reserve(processes.size());
  for (const auto& [it, watched] : processes)
    all.push_back({it.command.front(), it.counts.allocated_bytes.value_or(0)});
  return all;
}

// Leaves the same that a recording has, the main one first. One without counts ran another program
// before it had collected.
void choose(std::vector<MeasuredProcess>& processes, bool are_named) {
  const std::vector<Allocator> allocators = allocators_of(processes);
  const std::size_t main = main_process(allocators);
  std::swap(processes.front(), processes[main]);
  if (!are_named && stands_alone(allocators, main)) processes.resize(1);
  const Model& own = nearest_model(processes.front().result.model);
  const std::vector<const Model*> alike = own.runtime().alternatives(own);
  const auto is_unfit = [&](const MeasuredProcess& it) {
    return !it.result.counts.allocated_bytes ||
           std::ranges::count(alike, &nearest_model(it.result.model)) == 0;
  };
  processes.erase(std::remove_if(processes.begin() + 1, processes.end(), is_unfit),
                  processes.end());
}

Result sum_of(std::span<const MeasuredProcess> processes, int wait_status) {
  Point point;
  for (const auto& [it, watched] : processes) {
    std::erase_if(point.parts.emplace_back(it).warnings,
                  [](const Warning& warning) { return warning.code == warning::cut_short.code; });
  }
  Result sum = point.led_by(0);
  sum.watched = census_of(allocators_of(processes));
  sum.end = record::end_of_tree(sum.end, sum.window.has_value(), wait_status);
  if (sum.end.cause >= RunEnd::signal) sum.warnings.push_back(warning::cut_short(sum.end.text()));
  return sum;
}

}  // namespace

// A limit on memory is for each named process, or else for them all.
Result measured_tree(std::vector<MeasuredProcess> processes, record::Launch& launch,
                     const record::Target& target, int wait_status) {
  const bool are_named = !target.processes.empty();
  choose(processes, are_named);
  Result result = processes.size() == 1 ? processes.front().result : sum_of(processes, wait_status);
  std::vector<record::Watched> watched;
  double side_by_side = 0;
  for (const MeasuredProcess& it : processes) {
    watched.push_back(it.watched);
    watched.back().peak = Bytes{static_cast<std::uint64_t>(it.result.command_bytes())};
    side_by_side += it.result.memory.peak_resident_bytes.value_or(0);
  }
  const record::TreeUse use = launch.use_around(watched);
  const double each = result.command_bytes();
  const double peak = std::max(use.peak.real(), each);
  result.others = use.others;
  result.tree = {use.processes, use.cpu_seconds, use.wall_seconds, peak};
  // The window runs from one collection to another.
  if (result.window) {
    result.tree.cpu_seconds = *result.time.total_seconds + use.others.total_seconds();
    result.tree.wall_seconds = result.window->seconds;
  }
  auto& memory = result.memory;
  if (processes.size() > 1 && !are_named) memory.peak_resident_bytes = std::min(peak, side_by_side);
  memory.extra_bytes = (are_named ? each : peak) - memory.peak_resident_bytes.value_or(0);
  if (use.others.still_working) result.warnings.push_back(warning::work_left_running());
  add_new(result.warnings, launch.unmatched_names());
  return result;
}

}  // namespace gcsim
