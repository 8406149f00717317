#include "analysis/sweep/sweep.hpp"

#include <oneapi/tbb/task_arena.h>

#include <cmath>

#include "analysis/advice/grounds.hpp"
#include "analysis/advice/search.hpp"
#include "analysis/advice/shortlist.hpp"
#include "analysis/advice/simulation.hpp"
#include "analysis/sweep/scenarios.hpp"
#include "runtimes/list.hpp"
#include "sim/parallel.hpp"

namespace gcsim {
namespace {

// By how much the program's start, which is not in a window's trace, clearly exceeds the window.
double higher_at_start(Subject& subject) {
  const std::optional<TraceWindow>& window = subject.trace().summary().ending.window;
  if (!window) return 0;
  const Result current = subject.corrected(subject.exact(), subject.current());
  const double peak = window->peak_before.real();
  return peak > current.memory.peak_resident_bytes_high ? peak - current.memory_in_the_long_run()
                                                        : 0;
}

// A baseline has measured it. The other processes are taken to be the same at every setting.
void add_rest_of_command(Subject& subject, Result& result) {
  result.others = subject.trace().summary().ending.others;
  const Baseline& baseline = subject.predictor().baseline();
  const double recorded = result.others ? result.others->most_resident.real() : 0;
  const Figure measured =
      baseline.empty() ? Figure() : baseline.front().measured.memory.extra_bytes;
  const double extra = measured ? *measured : recorded + higher_at_start(subject);
  if (extra > 0) result.memory.extra_bytes = extra;
}

}  // namespace

Sweep::Sweep(SweepPlan request, Effort effort)
    : request_(std::move(request)), effort_(std::move(effort)) {
  request_.goal.is_open = request_.vary.empty() && request_.set.empty();
  const bool may_search = request_.goal.is_open && !request_.baselines.empty() &&
                          request_.models.empty() && request_.match.empty();
  request_.options.is_for_search = may_search;
  for (std::size_t i = 0; i < request_.traces.size(); ++i) {
    std::vector<Result> baseline;
    if (!request_.baselines.empty()) baseline = request_.baselines.at(i);
    subjects_.emplace_back(request_.traces[i], request_.options, baseline,
                           request_.match.empty() ? nullptr : &find_model(request_.match),
                           effort_.fresh);
    if (!request_.partial) check_is_whole(subjects_.back().trace(), baseline);
  }
  if (!request_.partial)
    check_holds_most_work(
        std::vector<std::filesystem::path>(request_.traces.begin(), request_.traces.end()));
  const Model& own = subjects_.front().trace().model();
  const auto is_alike = [&](const Subject& it) { return &it.trace().model() == &own; };
  if (may_search && own.runtime().real() != nullptr && std::ranges::all_of(subjects_, is_alike)) {
    search_for_grid();
  } else {
    spell_out_grid();
  }
}

void Sweep::search_for_grid() {
  const Simulation simulation(subjects_);
  Search search(simulation, request_.goal, nullptr);
  search.climb();
  for (const auto& candidate : search.forecast().candidates())
    grid_.push_back(search.scenario_of(candidate.first));
  for (const Axis& axis : std::span(search.axes(search.own_model())).first(2))
    varied_.insert(axis.name);
}

void Sweep::spell_out_grid() {
  Scenarios found = scenarios_of(request_, subjects_.front().trace().header(),
                                 [&](std::span<const Scenario> it) { return minimum_heaps(it); });
  grid_ = std::move(found.grid);
  minimum_heaps_ = std::move(found.minimum_heaps);
  for (std::size_t i = 1; i < grid_.size(); ++i) {
    if (grid_[i].model != grid_[i - 1].model) continue;
    for (const auto& change : changes_from(grid_[i - 1].pinned, grid_[i].pinned))
      varied_.insert(change.first);
  }
  for (std::size_t i = 0; i < grid_.size(); ++i) {
    const Model& model = *grid_[i].model;
    const Settings current = subjects_.front().trace().starting_settings({&model}).values();
    const std::optional<Settings> whole = model.runtime().startable(current, grid_[i].pinned);
    if (!whole) unstartable_.insert(i);
    grid_[i].pinned = whole.value_or(grid_[i].pinned);
  }
}

// The replay at the current settings tells how much memory the others take.
const ReplaysAtOnce& Sweep::at_once() {
  if (at_once_) return *at_once_;
  Tasks tasks;
  for (Subject& subject : subjects_)
    tasks.emplace_back([&subject] { subject.main().current_outcome(); });
  run(std::move(tasks), subjects_.size(), 0, 0.02);
  const auto heap = [](Subject& it) { return it.main().current_outcome().statistics.peak_heap; };
  Subject& largest = *std::ranges::max_element(subjects_, {}, heap);
  return at_once_.emplace(
      effort_.jobs > 0
          ? ReplaysAtOnce{effort_.jobs, effort_.jobs}
          : replays_at_once(largest.main().current_outcome().statistics, machine_memory()));
}

std::vector<Bytes> Sweep::minimum_heaps(std::span<const Scenario> scenarios) {
  std::vector<Bytes> largest(scenarios.size());
  Tasks tasks;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    tasks.emplace_back([&, i] {
      for (Subject& subject : subjects_)
        largest[i] = std::max(largest[i], subject.minimum_heap(scenarios[i]));
    });
  }
  if (!tasks.empty()) run(std::move(tasks), at_once().many, 0.02, 0.02);
  return largest;
}

std::vector<std::string> Sweep::digests() const {
  std::vector<std::string> all;
  for (const Subject& subject : subjects_) all.push_back(subject.digest());
  return all;
}

std::vector<Point> Sweep::evaluate(Shard shard) {
  prepare(!request_.exact);
  std::deque<Point> points;
  Tasks tasks;
  for (std::size_t i = 0; i < grid_.size(); ++i) {
    if (!shard.has(i)) continue;
    Point& point = points.emplace_back(Point{std::vector<Result>(subjects_.size())});
    for (std::size_t part = 0; part < subjects_.size(); ++part) {
      Engine& engine = engine_for(subjects_[part], *grid_[i].model);
      tasks.emplace_back([this, &engine, &point, i, part] {
        point.parts[part] = subjects_[part].corrected(engine, grid_[i]);
      });
    }
  }
  run(std::move(tasks), at_once().many, request_.exact ? 0.02 : 0.6, request_.exact ? 1 : 0.7);
  return {std::move_iterator(points.begin()), std::move_iterator(points.end())};
}

SweepResults Sweep::conclude(std::vector<Point> points) {
  prepare(false);
  SweepResults results{grid_, std::move(points), {}, {}, request_.goal, {}, {}, minimum_heaps_};
  for (Point& point : results.points) {
    for (std::size_t part = 0; part < subjects_.size(); ++part)
      add_rest_of_command(subjects_[part], point.parts[part]);
    results.wholes.push_back(point.whole());
  }
  Tasks tasks;
  replay_into(results.current, nullptr, tasks);
  run(std::move(tasks), at_once().few, 0.7, 0.7);
  if (!request_.match.empty()) {
    Figure& limit = results.goal.memory_bytes;
    limit = std::min(limit.value_or(HUGE_VAL), results.current.whole().command_bytes());
  }
  check_pauses_are_known(results.current.whole(), results.goal);
  results.goal = results.goal.around(results.current.whole());
  confirm(results);
  results.varied = varied_;
  if (const std::string own = subjects_.front().trace().unmodelled_collector();
      !own.empty() && request_.match.empty()) {
    results.current_is_known = false;
    results.warnings.push_back(warning::collector_without_model(own));
  }
  if (results.goal.sizes_container(results.current.whole()))
    results.live_bytes = most_live_data(subjects_).real();
  std::vector<const Model*> models{subjects_.front().current().model};
  for (const Scenario& it : grid_) models.push_back(it.model);
  results.usages = usages_of(subjects_, models);
  for (Subject& subject : subjects_) {
    results.corrections.push_back(subject.predictor().correction());
    results.needs_a_run |= subject.trace().summary().ending.steering == Steering::acts;
    results.start_decides |= results.goal.saves_memory() && higher_at_start(subject) > 0;
    add_new(results.warnings, subject.warnings());
  }
  return results;
}

// The estimates at settings that a baseline has. Those are replayed already.
std::vector<std::size_t> Sweep::measured_points(const SweepResults& results) const {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < grid_.size() && !request_.baselines.empty(); ++i) {
    const Result& point = results.wholes[i];
    const auto is_at_point = [&](const Result& it) {
      return it.model == point.model && it.settings == point.settings;
    };
    if (!point.is_exact() && std::ranges::any_of(request_.baselines.front(), is_at_point))
      found.push_back(i);
  }
  return found;
}

void Sweep::confirm(SweepResults& results) {
  Tasks tasks;
  const std::vector<Point> estimates = results.points;
  std::vector<std::vector<Observation>> replayed(subjects_.size());
  Shortlist shortlist(results.wholes, results.goal, unstartable_);
  std::vector<std::size_t> chosen = measured_points(results);
  if (chosen.empty()) chosen = shortlist.next();
  for (; !chosen.empty(); chosen = shortlist.next()) {
    for (const std::size_t i : chosen) replay_into(results.points[i], &grid_[i], tasks);
    run(std::exchange(tasks, {}), at_once().few, 0.7, 1);
    for (const std::size_t i : chosen)
      shortlist.learn(results.wholes[i], results.points[i].whole());
    for (std::size_t part = 0; part < subjects_.size(); ++part) {
      for (const std::size_t i : chosen)
        replayed[part].push_back({estimates[i].parts[part], results.points[i].parts[part]});
      // So that a table which mixes estimates and replays ranks them fairly.
      const Correction refinement(replayed[part],
                                  priors_of(subjects_[part].trace().model()).engines, {1, 1, 1});
      for (std::size_t i = 0; i < estimates.size(); ++i) {
        Result& result = results.points[i].parts[part];
        if (result.is_exact()) continue;
        refinement.adjust(result = estimates[i].parts[part]);
        round_counts(result);
      }
    }
    std::ranges::transform(results.points, results.wholes.begin(), &Point::whole);
  }
  results.best = shortlist.best();
  if (!results.best) results.nearest = shortlist.nearest();
}

Engine& Sweep::engine_for(Subject& subject, const Model& model) const {
  return request_.exact ? subject.exact() : subject.fast(model);
}

void Sweep::prepare(bool estimating) {
  if (std::exchange(ready_, true)) return;
  std::map<const Model*, std::vector<Scenario>> grids;
  for (const Scenario& scenario : grid_) {
    if (estimating) grids[scenario.model].push_back(scenario);
  }
  Tasks tasks;
  for (Subject& subject : subjects_) {
    tasks.emplace_back([this, &subject] { subject.exact().prepare(grid_); });
    for (const auto& own : grids) {
      tasks.emplace_back(
          [&engine = subject.fast(*own.first), &own] { engine.prepare(own.second); });
    }
  }
  const std::size_t few =
      subjects_.size() == 1 ? few_by_recording(subjects_.front().main().trace()) : 1;
  run(std::move(tasks), few > 1 && effort_.jobs == 0 ? few : at_once().few, 0.02,
      estimating ? 0.6 : 0.02);
  for (Subject& subject : subjects_) check_peak_is_known(subject, request_.goal);
}

void Sweep::run(Tasks tasks, std::size_t most_at_once, double progress_from, double progress_to) {
  std::mutex mutex;
  double done = 0;
  const auto run_one = [&](std::size_t i) {
    tasks[i]();
    const std::scoped_lock lock(mutex);
    if (effort_.progress)
      effort_.progress(
          std::lerp(progress_from, progress_to, ++done / static_cast<double>(tasks.size())));
  };
  std::size_t threads = tbb::this_task_arena::max_concurrency();
  if (effort_.jobs > 0) threads = std::min(threads, effort_.jobs);
  for (Subject& subject : subjects_)
    subject.main().read_ahead(2 * most_at_once <= threads && !subject.workload().is_tree());
  tbb::task_arena(static_cast<int>(std::min(threads, most_at_once))).execute([&] {
    for_each_index(tasks.size(), run_one);
  });
}

// With no scenario, at each trace's own settings.
void Sweep::replay_into(Point& point, const Scenario* scenario, Tasks& tasks) {
  point.parts.resize(subjects_.size());
  for (std::size_t part = 0; part < subjects_.size(); ++part) {
    tasks.emplace_back([&subject = subjects_[part], &result = point.parts[part], scenario] {
      result =
          subject.corrected(subject.exact(), scenario != nullptr ? *scenario : subject.current());
      add_rest_of_command(subject, result);
    });
  }
}

}  // namespace gcsim
