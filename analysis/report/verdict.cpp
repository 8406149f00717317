#include "analysis/report/verdict.hpp"

#include <fmt/format.h>

#include "analysis/report/container_report.hpp"
#include "analysis/report/report.hpp"
#include "analysis/results/format.hpp"
#include "analysis/results/scope.hpp"

namespace gcsim {
namespace {

constexpr const char* unknown_start =
    "There is no line to paste, since the program takes most memory as it starts, and the trace "
    "does not hold that. Run it, with --verify or gcsim tune.";
constexpr const char* untried =
    "There is no line to paste, since this program may do something else at that setting. Run it, "
    "with --verify or gcsim tune.";
constexpr const char* what_to_measure =
    "Measure it before you use it: add --verify -- COMMAND, or run gcsim tune.";

std::string limits_text(const Goal& goal) {
  std::vector<std::string> parts;
  for (const LimitKind& kind : limit_kinds()) {
    if (const Figure limit = goal.*kind.limit)
      parts.push_back(
          ' ' + fmt::format(fmt::runtime(kind.phrase), format_figure(limit, kind.figure.measure)));
  }
  return fmt::format("{}", fmt::join(parts, " and"));
}

// A heap that still grows is not known to be within any limit.
Goal vouched_for(const Answer& answer) {
  const Result& best = answer.results.wholes[*answer.results.best];
  const Result* real = answer.advice->keep_current ? nullptr : measurement_of(answer, best);
  Goal goal = answer.results.goal;
  if ((answer.advice->keep_current ? answer.current_run()
       : real != nullptr           ? *real
                                   : best)
          .still_grows())
    goal.memory_bytes.reset();
  return goal;
}

std::string gain_text(const Gain& gain, const Result& from) {
  const double whole = std::max(from.command_seconds(), 1e-12);
  const std::string share = fmt::format("{} ± {}", format_share(std::abs(gain.seconds) / whole),
                                        format_share(gain.error / whole));
  return gain.seconds < 0 ? fmt::format("takes {} more CPU time", share)
                          : fmt::format("saves {} of the CPU time", share);
}

std::string steady_text(const Result& it) { return format_bytes(it.steady_command_bytes()); }

// The headline's pauses and throughput are those of the table: measured, where the line was run.
Result as_shown(Result predicted, const Result* real) {
  if (real == nullptr) return predicted;
  predicted.pauses = real->pauses;
  predicted.counts.allocated_bytes = real->counts.allocated_bytes;
  predicted.tree.wall_seconds = real->tree.wall_seconds;
  return predicted;
}

// Whatever rises by more than a run's figure can be trusted to.
std::string what_gets_worse(const Result& current, const Result& best, const Goal& goal) {
  constexpr double more_memory = 1.1, longer_pause = 1.5, noticeable_pause = 1e-3, less_work = 0.9;
  std::vector<std::string> parts;
  if (best.command_bytes() > more_memory * current.command_bytes()) {
    parts.push_back(fmt::format("Memory rises from {} to {}.",
                                format_bytes(current.command_bytes()),
                                format_bytes(best.command_bytes())));
  } else if (!goal.least_memory() &&
             best.steady_command_bytes() > more_memory * current.steady_command_bytes()) {
    parts.push_back(fmt::format("In a long run, memory rises from {} to {}.", steady_text(current),
                                steady_text(best)));
  }
  if (const Figure now = current.bytes_per_second(), then = best.bytes_per_second();
      now && then && *then < less_work * *now)
    parts.push_back(fmt::format("Throughput falls by {}.", format_share(1 - *then / *now)));
  const double before = current.pauses.max_seconds.value_or(HUGE_VAL);
  if (const Figure after = best.pauses.max_seconds;
      after > std::max(longer_pause * before, noticeable_pause)) {
    parts.push_back(fmt::format("The longest pause grows from {} to {}.", format_seconds(before),
                                format_seconds(*after)));
  }
  return parts.empty() ? "" : fmt::format(" {}", fmt::join(parts, " "));
}

// A sentence on each limit that the user did not spell out.
std::vector<std::string> guards_text(const Goal& goal) {
  const auto& [steady, peak, pause, container] = goal.guards;
  std::vector<std::string> notes;
  if (!goal.memory_bytes && (steady || peak)) {
    notes.push_back(fmt::format(
        "No limit was given, so a line must stay within twice today's memory{}, {}. --max-memory "
        "changes that.",
        steady ? " in a long run" : "", format_bytes(*std::max(steady, peak))));
  } else if (steady > goal.memory_bytes) {
    notes.push_back(
        fmt::format("In a long run today's settings would pass the limit too, and take {}. A line "
                    "may take as much.",
                    format_bytes(*steady)));
  }
  if (pause)
    notes.push_back(
        fmt::format("The longest pause stays within today's, {}.", format_seconds(*pause)));
  return notes;
}

std::vector<std::string> shown(const PasteLines& lines) {
  std::vector<std::string> all{lines.environment, lines.flags, lines.source};
  std::erase(all, "");
  return all;
}

std::string second_line_text(const Answer& answer, std::size_t point) {
  const Result& it = answer.results.wholes[point];
  const double gain = 1 - it.command_seconds() / answer.results.current.whole().command_seconds();
  return fmt::format(
      "For this input alone, {} is predicted to {} {} of the CPU time. It takes {} here, and may "
      "take {} in a longer run. To choose among such lines, give --same-input.",
      fmt::join(shown(answer.results.lines_for(point)), " with "), gain < 0 ? "add" : "save",
      format_share(std::abs(gain)), format_bytes(it.command_bytes()), steady_text(it));
}

bool is_of_interest(const LimitKind& kind, const Goal& goal, const Result& current) {
  if (goal.*kind.limit || current.window) return true;
  if (kind.limit == &Goal::delay_seconds || kind.limit == &Goal::paused_share)
    return goal.needs_wall_clock();
  return kind.limit != &Goal::p99_seconds;
}

std::vector<std::vector<std::string>> figures_of(const Answer& answer, const Result* other,
                                                 const std::string& title) {
  const Result current = answer.results.current.whole();
  const Result* real_current = answer.measured.empty() ? nullptr : &answer.measured.front();
  const Result* real = other == nullptr ? real_current : measurement_of(answer, *other);
  std::vector<std::vector<std::string>> rows{{"", "now", other == nullptr ? "" : title, ""}};
  const std::string source =
      real == nullptr ? "predicted"
      : real == real_current
          ? fmt::format("measured in {} run{}", real->runs, real->runs == 1 ? "" : "s")
          : fmt::format("measured in {} and {} runs", real_current->runs, real->runs);
  const auto add = [&](std::string_view label, const auto& text, bool from_runs) {
    rows.push_back({std::string(label),
                    from_runs                         ? text(*real_current)
                    : answer.results.current_is_known ? text(current)
                                                      : "",
                    other == nullptr ? "" : text(from_runs ? *real : *other), source});
  };
  // Tuning corrects the predicted times by its runs, which takes out the machine's drift.
  const bool steadied =
      real != nullptr && answer.traces.empty() && current.kind == Result::Kind::predicted;
  add(
      current.is_open_ended() ? "CPU time, on equal work" : "CPU time",
      [](const Result& it) { return format_seconds(it.command_seconds()); },
      real != nullptr && !steadied);
  if (real != nullptr && real->tree.processes > 1.0 && !current.window)
    add(
        "Wall clock",
        [](const Result& it) { return format_figure(it.tree.wall_seconds, Measure::seconds); },
        true);
  if (current.window && answer.results.current_is_known) {
    const bool from_runs = real != nullptr;
    rows.push_back(
        {"GC time for each GiB", gc_time_per_gibibyte(from_runs ? *real_current : current),
         other == nullptr ? "" : gc_time_per_gibibyte(from_runs ? *real : *other), source});
  }
  if (real != nullptr && real->bytes_per_second()) {
    add(
        "Work, as allocation in a second",
        [](const Result& it) { return format_figure(it.bytes_per_second(), Measure::bytes); },
        true);
  }
  for (const LimitKind& kind : limit_kinds()) {
    if (!answer.without_trace.empty() && kind.limit != &Goal::memory_bytes) continue;
    if (is_of_interest(kind, answer.results.goal, current))
      add(
          kind.label,
          [&](const Result& it) { return format_figure(kind.value(it), kind.figure.measure); },
          real != nullptr);
  }
  if (current.memory.steady_resident_bytes && answer.results.current_is_known) {
    rows.push_back({"Memory in a long run", steady_text(current),
                    other == nullptr ? "" : steady_text(*other),
                    answer.without_trace.empty() ? "predicted" : "guessed"});
  }
  return rows;
}

Verdict nothing_fits(const Answer& answer) {
  const SweepResults& results = answer.results;
  Verdict verdict{
      fmt::format("No setting was found that runs{}.", limits_text(results.goal)), {}, {}, {}};
  if (results.current_is_known && results.current.whole().out_of_memory) {
    verdict.notes.emplace_back(
        "The current settings run out of memory. Try larger heaps, as with --vary heap=1.5x..6x.");
  }
  if (!results.nearest) return verdict;
  const Result& nearest = results.wholes[*results.nearest];
  verdict.heading += fmt::format(" The nearest is {}. It is not advised, since it breaks a limit.",
                                 setting_label(answer, nearest));
  if (!answer.awaits_a_run()) verdict.lines = shown(results.lines_for(*results.nearest));
  const Result* real = measurement_of(answer, nearest);
  for (const LimitKind* kind : limits_in_the_way(answer)) {
    const double top = std::max(kind->top(nearest), real == nullptr ? 0 : kind->top(*real));
    verdict.notes.push_back(
        fmt::format("{} stands in the way: it may reach {}, and the limit is {}.", kind->label,
                    format_figure(top, kind->figure.measure),
                    format_figure(results.goal.*kind->limit, kind->figure.measure)));
  }
  if (results.goal.excess_over_container(nearest) > 1) {
    verdict.notes.push_back(
        fmt::format("A container for it would need {}, with its whole heap and a margin.",
                    format_bytes(results.goal.container_limit(nearest).real())));
  }
  if (const Figure guard = results.goal.guards.steady_bytes;
      guard && nearest.steady_command_bytes() > *guard && verdict.notes.empty()) {
    verdict.notes.push_back(fmt::format(
        "Memory in a long run stands in the way: it would reach {}, and the limit is {}.",
        steady_text(nearest), format_bytes(*guard)));
  }
  if (const Figure guard = results.goal.guards.pause_seconds;
      guard && nearest.pauses.max_seconds > *guard) {
    verdict.notes.push_back(fmt::format("Its longest pause would be {}. --max-pause allows that.",
                                        format_seconds(*nearest.pauses.max_seconds)));
  }
  verdict.figures = figures_of(answer, &nearest, "nearest");
  return verdict;
}

Verdict nothing_to_gain(const Answer& answer) {
  const Goal& goal = answer.results.goal;
  const Result current = answer.results.current.whole();
  std::vector<std::string> notes;
  if (current.is_open_ended() && current.counts.minor_collections < 2)
    notes.emplace_back("The program hardly allocated. If it is a server, give it a --load.");
  if (const auto& real = answer.verification;
      real && !answer.traces.empty() && real->gain().seconds < 0)
    notes.push_back(fmt::format("The setting that was predicted best {}, when it is measured.",
                                gain_text(real->gain(), real->current)));
  if (answer.gain_is_vague())
    notes.emplace_back(
        "The predictions are too uncertain to rule out a gain. To measure it, add --verify -- "
        "COMMAND, or run gcsim tune.");
  const char* better = std::array{"faster", "smaller", "less delayed"}.at(ordinal(goal.least));
  const PasteLines lines = answer.lines();
  if (!lines.empty())
    notes.push_back("The line keeps them in a container, where a JVM would choose others. " +
                    lines.note);
  return {answer.left_out.empty()
              ? fmt::format(
                    "Keep the current settings: this is not worth tuning. Nothing{} is clearly {}.",
                    limits_text(vouched_for(answer)), better)
              : fmt::format("Keep the current settings: nothing {} was found that leaves the "
                            "command's results as they are.",
                            better),
          shown(lines), notes, figures_of(answer, nullptr, "")};
}

Verdict line_to_paste(const Answer& answer) {
  const Advice& advice = *answer.advice;
  const Goal& goal = answer.results.goal;
  const Result current = answer.results.current.whole();
  const Result& best = answer.results.wholes[*answer.results.best];
  const PasteLines lines = answer.lines();
  Verdict verdict{
      fmt::format("The {}{} is {}.",
                  std::array{"fastest", "smallest", "least delayed"}.at(ordinal(goal.least)),
                  limits_text(vouched_for(answer)), setting_label(answer, best)),
      shown(lines),
      {!answer.awaits_a_run()       ? lines.note
       : answer.results.needs_a_run ? untried
                                    : unknown_start},
      figures_of(answer, &best, "advised")};
  std::erase(verdict.notes, "");
  if (!answer.results.current_is_known) return verdict;
  const double smaller = 1 - best.command_bytes() / current.command_bytes();
  const std::string memory = fmt::format(
      "needs {} {} memory, and ", format_share(std::abs(smaller)), smaller < 0 ? "more" : "less");
  const Result* measured = measurement_of(answer, best);
  const Result before = as_shown(current, measured == nullptr ? nullptr : &answer.measured.front());
  const Result after = as_shown(best, measured);
  const std::string delay =
      fmt::format("takes the delay from {} to {}, and ", format_seconds(delay_to_expect(before)),
                  format_seconds(delay_to_expect(after)));
  const Verification* real =
      answer.verification && !answer.traces.empty() ? &*answer.verification : nullptr;
  const bool is_vague = answer.gain_is_vague();
  verdict.heading += fmt::format(
      " It {}{}.", std::array<std::string, 3>{"", memory, delay}.at(ordinal(goal.least)),
      is_vague          ? "has not been run, and its change in CPU time is too uncertain to give"
      : real != nullptr ? gain_text(real->gain(), real->current) + ", as measured"
                        : gain_text(advice.gain, current));
  verdict.heading += what_gets_worse(before, after, goal);
  if (is_vague) verdict.notes.emplace_back(what_to_measure);
  if (!goal.allows(answer.current_run())) {
    verdict.notes.emplace_back("The current settings are over the limit.");
  } else if (goal.excess_over_container(current) > 1) {
    verdict.notes.emplace_back("At the current settings, the heap may grow past the limit.");
  } else if (goal.memory_bytes && current.bytes_if_peaks_meet > *goal.memory_bytes) {
    verdict.notes.push_back(
        fmt::format("The current settings take {} if the processes peak together.",
                    format_bytes(current.bytes_if_peaks_meet)));
  } else if (goal.least == Objective::time && !is_vague &&
             !(real != nullptr ? real->gain() : advice.gain).worth_tuning()) {
    verdict.notes.emplace_back("This is not worth tuning: the gain is inside the error.");
  }
  if (goal.least_memory() && !goal.gc_share && answer.without_trace.empty() &&
      best.time.total_seconds > 1.2 * *current.time.total_seconds)
    verdict.notes.emplace_back("To bound the slowdown, give --max-gc-share.");
  if (!advice.at_edge.empty()) {
    verdict.notes.push_back(
        fmt::format("That is at the grid's edge in {}, so a wider grid may do better.",
                    fmt::join(advice.at_edge, " and ")));
  }
  return verdict;
}

}  // namespace

const Result* measurement_of(const Answer& answer, const Result& point) {
  const auto found = std::ranges::find_if(answer.measured, [&](const Result& it) {
    return it.model == point.model && it.settings == point.settings;
  });
  return found == answer.measured.end() ? nullptr : &*found;
}

std::string setting_label(const Answer& answer, const Result& result) {
  const bool own_model = std::ranges::all_of(answer.results.grid, [&](const Scenario& it) {
    return answer.results.current_is_known &&
           it.model->name == answer.results.current.parts.front().model;
  });
  return (own_model ? "" : result.model + ' ') + describe_settings(result);
}

std::vector<const LimitKind*> limits_in_the_way(const Answer& answer) {
  const Result& nearest = answer.results.wholes[*answer.results.nearest];
  const Result* real = measurement_of(answer, nearest);
  std::vector<const LimitKind*> kinds;
  for (const LimitKind& kind : limit_kinds()) {
    const Goal& goal = answer.results.goal;
    if (kind.excess(goal, nearest) > 1 || (real != nullptr && kind.excess(goal, *real) > 1))
      kinds.push_back(&kind);
  }
  return kinds;
}

Verdict verdict_of(const Answer& answer) {
  Verdict verdict = !answer.advice                ? nothing_fits(answer)
                    : answer.advice->keep_current ? nothing_to_gain(answer)
                                                  : line_to_paste(answer);
  std::vector<std::string>& notes = verdict.notes;
  if (const Figure limit = answer.results.goal.memory_bytes;
      limit && answer.advice && !vouched_for(answer).memory_bytes) {
    verdict.heading +=
        fmt::format(" The heap was still growing, so it may pass {}.", format_bytes(*limit));
  }
  if (const auto container = answer.container())
    std::ranges::move(sentences_on(*container), std::back_inserter(notes));
  std::ranges::move(guards_text(answer.results.goal), std::back_inserter(notes));
  if (const auto point = answer.for_this_input()) notes.push_back(second_line_text(answer, *point));
  notes.insert(notes.end(), answer.left_out.begin(), answer.left_out.end());
  notes.push_back(answer.without_trace.empty()
                      ? describe_scope(answer.current_run(), answer.processes)
                      : answer.without_trace);
  std::erase(notes, "");
  return verdict;
}

}  // namespace gcsim
