// replay, sites and compare.

#include "analysis/advice/grounds.hpp"
#include "analysis/compare/measurement_files.hpp"
#include "analysis/inference/tree_prediction.hpp"
#include "analysis/report/compare_report.hpp"
#include "analysis/report/mmtk_block.hpp"
#include "analysis/report/pictures/pages.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/site_exports.hpp"
#include "analysis/report/site_report.hpp"
#include "analysis/results/result_json.hpp"
#include "analysis/sites/sites.hpp"
#include "api/requests.hpp"
#include "runtimes/list.hpp"
#include "traces/output_file.hpp"

namespace gcsim::commands {

Results replay(const ReplayRequest& it, const Listener& listener) {
  if (it.format != "text" && it.format != "json" && it.format != "mmtk")
    throw UsageError("--format {}: expected text, json or mmtk", it.format);
  FileGuard()
      .reads({it.trace}, {FileKind::trace})
      .reads(it.pricing)
      .writes("--timeline", it.timeline)
      .writes(it.pictures)
      .check();
  const Trace trace = open_trace(it.trace);
  Scenario scenario = scenario_of(it.setting, trace);
  scenario.slices = checked_slices(it.slices);
  Results reply;
  if (trace.is_tree() && (it.slices > 0 || !(it.timeline + it.pictures.html).empty())) {
    throw UsageError(
        "--timeline, --slices and --html are of one process, and {} holds {}. Record one with "
        "--process",
        it.trace, trace.summary().members.size());
  }
  const Workload workload(trace);
  const Predictor predictor = predictor_of(it.pricing, workload, listener, reply.warnings);
  std::optional<TimelineFile> file;
  if (!it.timeline.empty()) file.emplace(it.timeline);
  TimelineSketch sketch;
  const Progress progress = progress_of(listener, "Replaying");
  const auto observe = [&](const TimedCollection& collection) {
    sketch.add(collection);
    if (file) file->add(collection);
  };
  const Result result = predictor.finished(
      *scenario.model, trace.is_tree()
                           ? price_tree(workload, predictor.options(), scenario, progress)
                           : predictor.price_with_steady_memory(scenario, progress, observe));
  if (file) file->commit();
  write(it.pictures, {&result, 1}, [&] {
    return replay_page(result, sketch,
                       take_census(trace, progress_of(listener, "Finding lifetimes")));
  });
  add_new(reply.warnings, result.warnings);
  reply.results = {prediction_of(result)};
  describe(reply, result);
  if (it.format == "json") reply.text = reply.json;
  if (it.format == "mmtk") reply.text = [=] { return mmtk_block(result); };
  return reply;
}

Sites sites(const SitesRequest& it, const Listener& listener) {
  FileGuard()
      .reads({it.trace}, {FileKind::trace})
      .reads(it.pricing)
      .writes("--html", it.html)
      .writes("--folded", it.folded)
      .writes("--pprof", it.pprof)
      .check();
  const Trace trace = open_trace(it.trace);
  const Scenario scenario = scenario_of(it.setting, trace);
  if (!it.partial) check_holds_most_work(std::array{trace.path()});
  Sites reply;
  const Workload workload(trace, Workload::a_sample);
  SiteProfile profile =
      find_sites(workload, predictor_of(it.pricing, workload, listener, reply.warnings), scenario,
                 {it.libraries, it.simulate}, progress_of(listener, "Following the samples"));
  if (profile.whole.out_of_memory)
    throw Error("{}: it runs out of memory at these settings", it.trace);
  if (profile.sites.empty())
    throw Error("{}", warning::no_sites(it.trace, where_sites_are_sampled()).text);
  if (!it.html.empty()) write_file(it.html, sites_page(profile));
  if (!it.folded.empty()) write_file(it.folded, folded_stacks_of(profile));
  if (!it.pprof.empty()) write_file(it.pprof, pprof_of(profile));
  add_new(reply.warnings, profile.whole.warnings);
  for (const Site& site : profile.sites)
    reply.sites.push_back({site.frame, site.burden.gc_seconds, site.gain_seconds});
  describe(
      reply, std::move(profile),
      [top = it.top](const SiteProfile& all) { return report(all, top); },
      [](const SiteProfile& all) { return pretty(to_json(all)); });
  return reply;
}

Results compare(const CompareRequest& it, const Listener& listener) {
  const Tolerances tolerances =
      it.tolerance.empty() ? Tolerances() : parse_tolerances(it.tolerance);
  if (it.measurements.empty()) throw UsageError("there is no measurement to compare with");
  FileGuard()
      .reads({it.trace}, {FileKind::trace})
      .reads(it.measurements, {FileKind::measurement, FileKind::text})
      .reads(it.pricing)
      .writes(it.pictures)
      .check();
  const Trace trace = open_trace(it.trace);
  Results reply;
  std::vector<Result> measurements, rows;
  for (const std::string& file : it.measurements)
    std::ranges::move(load_measurements(file, trace.header()), std::back_inserter(measurements));
  for (const Result& measurement : measurements) add_new(reply.warnings, caveats_of(measurement));
  trace.check_has_records();
  const Workload workload(trace);
  Comparison comparison =
      gcsim::compare(predictor_of(it.pricing, workload, listener, reply.warnings), measurements,
                     progress_of(listener, "Replaying"));
  for (const ComparedPoint& point : comparison.points)
    rows.insert(rows.end(), {point.predicted, point.measured});
  write(it.pictures, rows, [&] { return compare_page(comparison); });
  std::ranges::transform(rows, std::back_inserter(reply.results), prediction_of);
  add_new(reply.warnings, comparison.warnings);
  try {
    for (const std::string& miss : tolerances.empty() ? Strings{} : misses(comparison, tolerances))
      reply.errors.push_back("outside the tolerance: " + miss);
    if (!reply.errors.empty()) reply.status = threshold_missed;
  } catch (const Error& unchecked) {
    reply.status = failed;
    reply.errors = {unchecked.what()};
  }
  describe(reply, std::move(comparison));
  return reply;
}

}  // namespace gcsim::commands
