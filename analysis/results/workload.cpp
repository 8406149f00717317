#include "analysis/results/workload.hpp"

#include <cmath>
#include <numeric>

#include "analysis/results/point.hpp"
#include "runtimes/list.hpp"

namespace gcsim {
namespace {

std::string_view executable_of(const TraceFile& trace) {
  const std::vector<std::string>& command = trace.header().command;
  return command.empty() ? "" : std::string_view(command.front());
}

double bytes_of(const TraceFile& trace) {
  return std::max(trace.summary().allocated().real(), 1.0);
}

std::vector<Allocator> allocators_of(std::span<const TraceFile> members) {
  std::vector<Allocator> all;
  all.reserve(members.size());
  for (const TraceFile& it : members) all.push_back({std::string(executable_of(it)), bytes_of(it)});
  return all;
}

// For each member, the largest of its class, so that memory errs high. Workers that do the same
// are always one class. Beyond that, classes are as narrow as their number allows.
std::vector<std::size_t> choose_stand_ins(std::span<const TraceFile> members, std::size_t most) {
  std::vector<std::size_t> stand_ins(members.size());
  std::iota(stand_ins.begin(), stand_ins.end(), 0);
  const auto are_forks = [](const TraceFile& it) { return it.summary().ending.is_fork; };
  if (most == SIZE_MAX || (members.size() <= most && std::ranges::none_of(members, are_forks)))
    return stand_ins;
  constexpr double twins = 0.02, all_sizes = 64;  // in doublings
  for (double width = twins;; width *= 1.25) {
    const auto class_of = [&](const TraceFile& it) {
      const double survivors = width == twins ? static_cast<double>(it.summary().objects) + 1 : 1;
      return std::tuple(executable_of(it), it.summary().ending.is_fork,
                        std::floor(std::log2(bytes_of(it)) / width),
                        std::floor(std::log2(survivors) / width));
    };
    std::map<decltype(class_of(members[0])), std::size_t> largest;
    for (std::size_t i = 0; i < members.size(); ++i) {
      std::size_t& it = largest.try_emplace(class_of(members[i]), i).first->second;
      if (bytes_of(members[i]) > bytes_of(members[it])) it = i;
    }
    if (largest.size() > most && width < all_sizes) continue;
    for (std::size_t i = 0; i < members.size(); ++i)
      stand_ins[i] = largest.at(class_of(members[i]));
    return stand_ins;
  }
}

}  // namespace

Workload::Workload(Trace recording, std::size_t most) : recording_(std::move(recording)) {
  const std::vector<TraceFile> members = recording_.members();
  std::vector<std::size_t> stand_ins = choose_stand_ins(members, most);
  std::map<std::size_t, std::size_t> places;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const TraceFile& it = members[stand_ins[i]];
    const auto [place, is_new] = places.try_emplace(stand_ins[i], size());
    if (is_new) {
      processes_.emplace_back(it, default_model(it.header()));
      weights_.push_back(0);
    }
    weights_[stand_ins[i] = place->second] += bytes_of(members[i]) / bytes_of(it);
  }
  main_ = stand_ins[main_process(allocators_of(members))];
  census_ = census_of(allocators_of(members));
  if (recording_.summary().each_alone) return;
  std::vector<TreeMember> all = recording_.summary().members;
  for (const Bystander& it : recording_.summary().bystanders) {
    stand_ins.push_back(size() + all.size() - members.size());
    all.push_back({.from = it.from, .to = it.to});
  }
  if (recording_.is_tree()) crowds_ = {all, stand_ins};
}

Workload::Workload(std::span<const Trace> files)
    : recording_(files.front()), processes_(files.begin(), files.end()), weights_(files.size(), 1) {
  const std::vector<TraceFile> members(files.begin(), files.end());
  main_ = main_process(allocators_of(members));
  census_ = census_of(allocators_of(members));
}

void Workload::forget_timing() {
  for (Trace& it : processes_) it.forget_timing();
}

// A line does not reach a process that tunes itself, unless it is a line for that one's source.
Scenario Workload::scenario_for(std::size_t i, const Scenario& scenario) const {
  if (i == main_) return scenario;
  const Trace& leader = process(main_);
  const auto tunes_itself = [](const Trace& it) {
    return it.summary().ending.self_tuning == SelfTuning::always;
  };
  const bool is_current =
      scenario.model == &leader.model() &&
      changes_from(leader.starting_settings({scenario.model}).values(), scenario.pinned).empty();
  if (is_current) return {&process(i).model()};
  return tunes_itself(process(i)) && !tunes_itself(leader) ? Scenario{scenario.model} : scenario;
}

Figure Workload::together(std::span<const Result> parts, const FigureSpec& figure) const {
  std::vector<ProcessMemory> footprints;
  for (std::size_t i = 0; i < size(); ++i) {
    if (!figure.of(parts[i])) return {};
    const TraceEnding& ending = process(i).summary().ending;
    const double unmanaged = ending.other_memory.value_or(Bytes{}).real();
    footprints.push_back({executable_of(process(i)), *figure.of(parts[i]), unmanaged,
                          ending.is_fork ? unmanaged : ending.file_memory.real(),
                          parts[i].inherited.bytes, parts[i].inherited.unwritten_bytes});
  }
  for (const Bystander& it : recording_.summary().bystanders) {
    if (!recording_.summary().each_alone) footprints.push_back({"", it.peak.real()});
  }
  return crowds_.most_at_once(footprints);
}

Result Workload::whole(std::vector<Result> parts) const {
  if (!is_tree()) return std::move(parts.front());
  for (std::size_t i = 0; i < size(); ++i)
    parts[i] = on_equal_work(parts[i], parts[i].counts.allocated_bytes.value_or(0) * weight(i));
  const Point point{std::move(parts)};
  Result sum = point.led_by(main_);
  for (const char* key : {"peak_resident_bytes", "steady_resident_bytes", "peak_resident_bytes_low",
                          "peak_resident_bytes_high", "full_heap_bytes"})
    figure_spec(key).of(sum) = together(point.parts, figure_spec(key));
  sum.watched = census_;
  if (recording_.is_tree()) {
    const TraceEnding& ending = recording_.summary().ending;
    std::tie(sum.end, sum.others) = std::tie(ending.end, ending.others);
    add_new(sum.warnings, ending.warnings);
    if (!recording_.summary().each_alone)
      sum.bytes_if_peaks_meet = sum.memory.peak_resident_bytes.value_or(0);
  }
  round_counts(sum);
  return sum;
}

}  // namespace gcsim
