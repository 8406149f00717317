// tune, sweep and merge.
#include <sys/wait.h>
#include <boost/algorithm/string.hpp>

#include "analysis/report/answer_report.hpp"
#include "analysis/report/pictures/pages.hpp"
#include "analysis/sweep/shards.hpp"
#include "analysis/tune/tune.hpp"
#include "analysis/tune/verify.hpp"
#include "api/requests.hpp"
#include "traces/output_file.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim::commands {
namespace {

Advice deliver(Answer answer, Warnings earlier, const std::string& output, const Pictures& pictures,
               bool is_shown = false) {
  const SweepResults& results = answer.results;
  if (!output.empty()) write_file(output, to_json_text(answer));
  write(pictures, results.wholes, [&] { return sweep_page(answer); });
  Advice reply{{.warnings = std::move(earlier)}};
  add_new(reply.warnings, answer.warnings);
  for (const Result& point : results.wholes) reply.points.push_back(prediction_of(point));
  reply.frontier = answer.frontier;
  if (results.current_is_known) reply.current = prediction_of(results.current.whole());
  if (answer.advice) {
    reply.best_index = results.best;
    reply.best = reply.points[*results.best];
    const PasteLines lines = answer.lines();
    std::tie(reply.environment, reply.flags, reply.source) =
        std::tie(lines.environment, lines.flags, lines.source);
    if (const auto container = answer.container()) reply.container_bytes = container->limit.count;
    reply.gain_seconds = answer.advice->gain.seconds;
    reply.gain_error_seconds = answer.advice->gain.error;
  } else {
    reply.status = threshold_missed;
    reply.errors = {"no setting is within the limits"};
  }
  describe(
      reply, std::move(answer),
      [=](const Answer& it) { return (is_shown ? "" : report(it)) + sites_report(it); },
      [](const Answer& it) { return to_json_text(it); });
  return reply;
}

Advice interrupted(Strings errors) {
  Advice reply{{.errors = std::move(errors)}};
  pass_on(W_EXITCODE(0, record::stop_request()), reply);
  return reply;
}

void check_can_be_timed(const Goal& goal, const Program& program) {
  if (program.in_turns && goal.needs_wall_clock())
    throw UsageError("--in-turns does not go with a goal that is about the wall clock");
}

SweepPlan plan_of(const SweepRequest& it, Warnings& warnings) {
  Strings models;
  if (!it.models.empty()) boost::split(models, boost::join(it.models, ","), boost::is_any_of(","));
  for (std::string& name : models) boost::trim(name);
  const Goal goal = goal_of(it.limits);
  check_can_be_timed(goal, it.program);
  const PredictionOptions options = options_of(it.pricing);
  return {it.traces, baselines_of(it.pricing, it.traces, warnings),
          models,    it.match,
          it.set,    it.vary,
          it.exact,  goal,
          options,   it.partial};
}

// Returns why it could not, or nothing.
std::string add_verification(const SweepRequest& request, Answer& answer) {
  const Model& model = *answer.results.grid[*answer.results.best].model;
  if (model.runtime().real() == nullptr)
    return fmt::format("no runtime that gcsim measures has {}", model.name);
  try {
    verify({target_of(request.program), "", request.runs, request.any_output}, answer);
  } catch (const Error& error) {
    return error.what();
  }
  if (request.traces.size() == 1)
    add_new(answer.warnings,
            mismatches("the command", answer.measured.front(), TraceFile(request.traces[0])));
  return "";
}

}  // namespace

Advice tune(const TuneRequest& it, const Listener& listener) {
  if (it.runs < least_tuning_runs || it.runs > 100)
    throw UsageError("--runs must be from {} to 100", least_tuning_runs);
  const Goal goal = goal_of(it.limits);
  check_can_be_timed(goal, it.program);
  const Job job{
      target_of(it.program), it.before, it.runs, it.any_output, it.inputs, it.trace, it.prior};
  if (!it.inputs.empty() && job.target.window)
    throw UsageError("--input does not go with a window");
  if (!it.prior.empty() &&
      (job.target.window || !job.target.processes.empty() || !it.trace.empty()))
    throw UsageError("--prior is for plain runs, so it takes no window, --process or --trace");
  FileGuard guard;
  if (!it.prior.empty()) guard.reads({it.prior}, {FileKind::trace});
  for (const std::string& input : it.inputs) guard.runs({.command = {input}});
  guard.runs(it.program, it.before)
      .writes("--trace", it.trace)
      .reads(Pricing{})
      .writes("-o", it.output)
      .writes(it.pictures)
      .check();
  try {
    bool is_shown = false;
    Answer answer =
        gcsim::tune(job, goal, {choose_profile({})}, listener.say, [&](const Answer& so_far) {
          if ((is_shown = listener.decided != nullptr)) listener.decided(report(so_far));
        });
    Advice reply = deliver(std::move(answer), {}, it.output, it.pictures, is_shown);
    pass_on(W_EXITCODE(0, record::stop_request()), reply);
    return reply;
  } catch (const StopRequested&) {
    return interrupted({"nothing was recorded by then"});
  }
}

Advice sweep(const SweepRequest& it, const Listener& listener) {
  const std::optional<Shard> shard = it.shard == "none" ? std::nullopt
                                     : it.shard.empty() ? slurm_shard()
                                                        : parse_shard(it.shard);
  if (it.traces.empty()) throw UsageError("there is no trace to sweep");
  if (it.verify == it.program.command.empty())
    throw UsageError("--verify and a command after -- go together");
  if (it.verify && shard) throw UsageError("--verify needs the whole sweep, and this is a shard");
  if (it.runs == 0 || it.runs > 1000) throw UsageError("--runs must be from 1 to 1000");
  if (target_of(it.program).window && !it.verify)
    throw UsageError("--after, --for and --load are for --verify");
  if (it.program.in_turns && !it.verify) throw UsageError("--in-turns is for --verify");
  if (shard && !(it.pictures.html + it.pictures.csv).empty())
    throw UsageError("--html and --csv need the whole sweep: give them to gcsim merge");
  const bool names_shard = shard && it.output.empty() && it.wants_shard_file;
  const std::string output = names_shard ? shard_file_name(*shard) : it.output;
  FileGuard guard;
  if (it.verify) guard.runs(it.program);
  guard.reads(it.traces, {FileKind::trace})
      .reads(it.pricing)
      .writes(names_shard ? "the shard" : "-o", output)
      .writes(it.pictures)
      .check();

  Warnings warnings;
  Sweep sweep(plan_of(it, warnings),
              {it.effort.jobs, it.effort.fresh, progress_of(listener, "Sweeping")});
  std::vector<Point> points = sweep.evaluate(shard.value_or(Shard{}));
  if (shard) {
    Advice reply{{.json = [document = shard_document(sweep, *shard, points)] { return document; },
                  .warnings = warnings}};
    if (output.empty()) return reply;
    write_file(output, reply.json());
    listener.say(
        fmt::format("wrote {}. When every shard is done, run gcsim merge on them", output));
    return reply;
  }
  Answer answer(it.traces, sweep.conclude(std::move(points)));
  try {
    const std::string failure = it.verify && answer.advice ? add_verification(it, answer) : "";
    Advice reply = deliver(std::move(answer), warnings, output, it.pictures);
    if (failure.empty()) return reply;
    reply.status = failed;
    reply.errors = {"cannot verify: " + failure};
    return reply;
  } catch (const StopRequested&) {
    return interrupted({});
  }
}

// The best point is confirmed here, so the traces must be where the shards found them.
Advice merge(const MergeRequest& it, const Listener& listener) {
  if (it.shards.empty()) throw UsageError("there is no shard to merge");
  FileGuard guard;
  guard.reads(it.shards, {FileKind::shard});
  MergedShards merged = merge_shards(it.shards);
  for (const std::string& trace : merged.request.traces) guard.reads("the shards' trace", trace);
  guard.writes("-o", it.output).writes(it.pictures).check();
  merged.request.partial = true;  // the shards have settled that
  Sweep sweep(merged.request,
              {it.effort.jobs, it.effort.fresh, progress_of(listener, "Confirming")});
  if (sweep.digests() != merged.digests || sweep.size() != merged.points.size())
    throw Error("{}: a trace has changed since it was swept", it.shards.front());
  return deliver({merged.request.traces, sweep.conclude(std::move(merged.points))}, {}, it.output,
                 it.pictures);
}

}  // namespace gcsim::commands
