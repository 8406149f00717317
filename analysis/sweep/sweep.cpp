#include "analysis/sweep/sweep.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cmath>

#include "analysis/sweep/scenarios.hpp"
#include "analysis/sweep/shortlist.hpp"
#include "runtimes/list.hpp"

namespace gcsim {

Sweep::Sweep(SweepRequest request, Effort effort)
    : request_(std::move(request)), effort_(std::move(effort)) {
  for (std::size_t i = 0; i < request_.traces.size(); ++i) {
    std::vector<Result> baseline;
    if (!request_.baselines.empty()) baseline = request_.baselines.at(i);
    subjects_.emplace_back(request_.traces[i], request_.options, baseline,
                           request_.match.empty() ? nullptr : &find_model(request_.match),
                           effort_.fresh);
  }
  const auto largest_minimum = [&](const Scenario& scenario) {
    Bytes largest;
    for (Subject& subject : subjects_) largest = std::max(largest, subject.minimum_heap(scenario));
    return largest;
  };
  Scenarios found = scenarios_of(request_, subjects_.front().trace().header(), largest_minimum);
  grid_ = std::move(found.grid);
  minimum_heaps_ = std::move(found.minimum_heaps);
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
      tasks.emplace_back(
          [this, &engine, &point, i, part] { point.parts[part] = engine.estimate(grid_[i]); });
    }
  }
  run(std::move(tasks), request_.exact ? 0.02 : 0.6, request_.exact ? 1 : 0.7);
  return {std::move_iterator(points.begin()), std::move_iterator(points.end())};
}

SweepResults Sweep::conclude(std::vector<Point> points) {
  prepare(false);
  SweepResults results{grid_, std::move(points), {}, {}, request_.limits, {}, {}, minimum_heaps_};
  for (const Point& point : results.points) results.wholes.push_back(point.whole());
  Tasks tasks;
  replay_into(results.current, nullptr, tasks);
  if (!request_.match.empty()) {
    run(std::exchange(tasks, {}), 0.7, 0.7);
    Figure& limit = results.limits.memory_bytes;
    limit = std::min(limit.value_or(HUGE_VAL), *results.current.whole().memory.peak_resident_bytes);
  }
  Shortlist shortlist(results.wholes, results.limits);
  for (bool done = false; !done;) {
    const std::vector<std::size_t> chosen = shortlist.next();
    for (const std::size_t i : chosen) {
      if (!shortlist.is_exact(i)) replay_into(results.points[i], &grid_[i], tasks);
    }
    run(std::exchange(tasks, {}), 0.7, 1);
    done = chosen.empty();
    for (const std::size_t i : chosen) {
      const Result estimate = std::exchange(results.wholes[i], results.points[i].whole());
      shortlist.learn(estimate, results.wholes[i]);
      done |= shortlist.confirmed(i);
    }
  }
  results.best = shortlist.best();
  for (Subject& subject : subjects_) {
    results.corrections.push_back(subject.exact().predictor().correction());
    if (!subject.warning().empty()) results.warnings.push_back(subject.warning());
  }
  return results;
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
  run(std::move(tasks), 0, estimating ? 0.6 : 0.02);
}

void Sweep::run(Tasks tasks, double progress_from, double progress_to) {
  std::mutex mutex;
  double done = 0;
  const auto run_one = [&](std::size_t i) {
    tasks[i]();
    const std::scoped_lock lock(mutex);
    if (effort_.progress)
      effort_.progress(
          std::lerp(progress_from, progress_to, ++done / static_cast<double>(tasks.size())));
  };
  const std::size_t cores = tbb::this_task_arena::max_concurrency();
  tbb::task_arena(effort_.jobs == 0 ? cores : std::min(effort_.jobs, cores)).execute([&] {
    tbb::parallel_for(std::size_t{0}, tasks.size(), run_one, tbb::simple_partitioner());
  });
}

// With no scenario, at each trace's own settings.
void Sweep::replay_into(Point& point, const Scenario* scenario, Tasks& tasks) {
  point.parts.resize(subjects_.size());
  for (std::size_t part = 0; part < subjects_.size(); ++part) {
    tasks.emplace_back([&exact = subjects_[part].exact(), &result = point.parts[part], scenario] {
      result = exact.estimate(scenario != nullptr ? *scenario : exact.current());
    });
  }
}

}  // namespace gcsim
