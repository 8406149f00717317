#include "analysis/results/point.hpp"

#include <algorithm>
#include <span>

namespace gcsim {
namespace {

// `time` and `more_time` weigh the two sides.
Figure combine(const FigureSpec& spec, Figure figure, double time, Figure more, double more_time) {
  if (!figure || !more) return {};
  switch (spec.combining) {
    case Combining::sum: return *figure + *more;
    case Combining::most: return std::max(*figure, *more);
    case Combining::least: return std::min(*figure, *more);
    case Combining::by_time:
      return time + more_time > 0 ? (*figure * time + *more * more_time) / (time + more_time) : 0;
    default: return {};
  }
}

void add(Tally& tally, const Tally& more) {
  for (std::size_t i = 0; i < std::min(tally.size(), more.size()); ++i)
    tally[i].second += more[i].second;
}

void add(std::optional<OtherProcesses>& others, const std::optional<OtherProcesses>& more) {
  if (!others || !more) return others.reset();
  *others += *more;
}

}  // namespace

Result Point::whole() const {
  Result sum = parts.front();
  for (const Result& part : std::span(parts).subspan(1)) {
    const double time = *sum.time.total_seconds;
    for (const FigureSpec& spec : figure_specs()) {
      spec.of(sum) = combine(spec, spec.of(sum), time, spec.of(part), *part.time.total_seconds);
    }
    for (const auto tally : {&Result::minor_causes, &Result::major_causes, &Result::work_units,
                             &Result::activity_seconds}) {
      add(sum.*tally, part.*tally);
    }
    std::erase_if(sum.settings,
                  [&](const auto& it) { return std::ranges::count(part.settings, it) == 0; });
    if (part.command != sum.command || part.arguments_digest != sum.arguments_digest) {
      sum.command.clear();
      sum.arguments_digest.clear();
    }
    if (sum.window && part.window) {
      sum.window->heap_still_grows |= part.window->heap_still_grows;
      for (const auto most :
           {&Result::Window::coming_max_seconds, &Result::Window::coming_p99_seconds,
            &Result::Window::coming_delay_seconds})
        (*sum.window).*most = std::max((*sum.window).*most, (*part.window).*most);
    }
    sum.out_of_memory |= part.out_of_memory;
    sum.near_out_of_memory |= part.near_out_of_memory;
    if (part.engine != sum.engine) sum.engine = Result::Engine::fast;
    add_new(sum.set_by_program, part.set_by_program);
    add_new(sum.warnings, part.warnings);
    add(sum.others, part.others);
  }
  // One of a build's traces may be of another's child or fork.
  for (const Result& part : parts) {
    if (parts.size() == 1 || !sum.others || !sum.others->only_its_own || part.command.empty())
      continue;
    sum.others->cpu_seconds.erase(part.command.front());
    if (std::ranges::count(parts, part.command, &Result::command) > 1)
      sum.others->cpu_seconds.erase(forks_of + part.command.front());
  }
  return sum;
}

Result Point::led_by(std::size_t main) const {
  Result sum = whole();
  const Result& it = parts[main];
  std::tie(sum.model, sum.command, sum.arguments_digest, sum.settings, sum.set_by_program) =
      std::tie(it.model, it.command, it.arguments_digest, it.settings, it.set_by_program);
  if (sum.window) {
    sum.window->after_seconds = it.window->after_seconds;
    sum.window->seconds = it.window->seconds;
  }
  sum.phases.clear();
  sum.domains.clear();
  sum.inherited = {};
  return sum;
}

Tally census_of(std::span<const Allocator> processes) {
  std::map<std::string, double> counts, bytes;
  for (const Allocator& it : processes) {
    const std::string name = it.executable.substr(it.executable.rfind('/') + 1);
    ++counts[name];
    bytes[name] += it.bytes;
  }
  Tally rows(counts.begin(), counts.end());
  std::ranges::stable_sort(rows, std::greater(), [&](const auto& it) { return bytes[it.first]; });
  return rows;
}

}  // namespace gcsim
