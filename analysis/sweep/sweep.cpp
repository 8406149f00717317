#include "analysis/sweep/sweep.hpp"

#include <cmath>

#include "analysis/parallel.hpp"
#include "analysis/sweep/scenarios.hpp"
#include "analysis/sweep/shortlist.hpp"

namespace gcsim {

Sweep::Sweep(SweepRequest request, Effort effort)
    : request_(std::move(request)), effort_(std::move(effort)) {
  for (std::size_t i = 0; i < request_.traces.size(); ++i) {
    std::optional<Result> baseline;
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
  get_ready(!request_.exact);
  std::deque<Point> points;
  Tasks tasks;
  for (std::size_t i = 0; i < grid_.size(); ++i) {
    if (!shard.has(i)) continue;
    Point& point = points.emplace_back(Point{std::vector<Result>(subjects_.size())});
    for (std::size_t part = 0; part < subjects_.size(); ++part) {
      tasks.emplace_back(
          [this, &point, i, part] { point.parts[part] = subjects_[part].estimate(grid_[i]); });
    }
  }
  run(std::move(tasks), request_.exact ? 0.02 : 0.6, request_.exact ? 1 : 0.7);
  return {std::move_iterator(points.begin()), std::move_iterator(points.end())};
}

SweepResults Sweep::conclude(std::vector<Point> points) {
  get_ready(false);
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
  for (const Subject& subject : subjects_) {
    if (!subject.warning().empty()) results.warnings.push_back(subject.warning());
  }
  return results;
}

void Sweep::get_ready(bool estimating) {
  if (std::exchange(ready_, true)) return;
  const double share = estimating ? 0.3 : 0.01;
  const std::span estimated = std::span(grid_).first(estimating ? grid_.size() : 0);
  Tasks tasks;
  for (Subject& subject : subjects_) subject.survey(estimated, tasks);
  run(std::exchange(tasks, {}), 0, share);
  for (Subject& subject : subjects_) subject.sample(estimated, tasks);
  run(std::move(tasks), share, 2 * share);
  for (Subject& subject : subjects_) subject.get_ready();
}

void Sweep::run(Tasks tasks, double progress_from, double progress_to) {
  std::mutex mutex;
  double done = 0;
  parallel_for(tasks.size(), effort_.jobs, [&](std::size_t i) {
    tasks[i]();
    const std::scoped_lock lock(mutex);
    if (effort_.progress)
      effort_.progress(
          std::lerp(progress_from, progress_to, ++done / static_cast<double>(tasks.size())));
  });
}

// With no scenario, at each trace's own settings.
void Sweep::replay_into(Point& point, const Scenario* scenario, Tasks& tasks) {
  point.parts.resize(subjects_.size());
  for (std::size_t part = 0; part < subjects_.size(); ++part) {
    tasks.emplace_back([&subject = subjects_[part], &result = point.parts[part], scenario] {
      result = subject.replay(scenario != nullptr ? *scenario : subject.current());
    });
  }
}

}  // namespace gcsim
