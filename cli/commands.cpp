// Binds each command's flags to the fields of its request.
#include <fmt/format.h>
#include <iostream>

#include "analysis/report/nagios.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"

namespace gcsim::cli {
namespace {

using namespace commands;
constexpr Option::Rule required = Option::required;

bool wants_json = false;
Options json_flag(const char* help = "Print JSON") { return {{"--json", &wants_json, help}}; }

template <class Request, class Answer>
std::function<int()> running(Answer (*command)(const Request&, const Listener&), Request& request,
                             Form form = Form::text) {
  return [=, &request] {
    Listener own = listener();
    if (!wants_json) own.decided = print;
    return deliver(command(request, own), wants_json ? Form::json : form);
  };
}

Options keep_flag(bool& keep) {
  return {{"--keep-arguments", &keep, "Keep the program's whole command line, secrets and all"}};
}

Options window_flags(Program& it) {
  return {{"--after", &it.after, "How long to wait before the window opens, such as 30s",
           Option::not_empty},
          {"--for", &it.length, "Take only so much time from there", Option::not_empty},
          {"--load", &it.load,
           "A shell command that keeps a server busy. gcsim ends both after the window",
           Option::not_empty}};
}

Options flags_of(Program& it, const char* process_help) {
  return Options{{"--process", &it.processes, process_help},
                 {"command", &it.command, "The command, after --", required}} +
         keep_flag(it.keep_arguments) + window_flags(it);
}

Options turns_flag(Program& it) {
  return {{"--in-turns", &it.in_turns,
           "Run the settings together, in short turns, for steadier times. Copies of the command "
           "must not clash"}};
}

Options flags_of(Limits& it) {
  return {
      {"--max-memory", &it.max_memory, "The most resident memory to allow, as in 500MiB"},
      {"--max-pause", &it.max_pause, "The longest pause to allow, as in 20ms"},
      {"--max-p99", &it.max_p99, "The same for the 99th percentile of the pauses"},
      {"--max-gc-share", &it.max_gc_share, "The most of the CPU time that GC may take, in percent"},
      {"--max-paused", &it.max_paused, "The most of the wall clock in pauses, in percent"},
      {"--max-delay", &it.max_delay, "The longest that 99 requests in 100 may wait for a pause"},
      {"--minimize,--minimise", &it.minimize,
       "time (the default), memory or delay, within those limits"},
      {"--same-input", &it.same_input,
       "Hold memory for this input only, and not for a longer run"}};
}

Options flags_of(Setting& it) {
  return {{"--model", &it.model, "The collector (default: the recorded run's)"},
          {"--set", &it.set, "Settings, which win over the program's own"}};
}

Options flags_of(Pricing& it) {
  return {{"--baseline", &it.baselines,
           "Runs from gcsim measure, at one setting or several, to correct by. One for each trace"},
          {"--profile", &it.profile, "A machine profile (default: the one that calibrate saved)"},
          {"--no-cache", &it.no_cache, "Skip the cache model: faster, with rougher times"},
          {"--no-prefetch", &it.no_prefetch, "Turn off the cache model's stream prefetcher"},
          {"--cache-sampling", &it.cache_sampling,
           "Simulate one cache set in N: 1, 2, 4, 8 (default) or 16"}};
}

Options flags_of(Pictures& it) {
  return {{"--html", &it.html, "Also write a page of charts, which works offline"},
          {"--csv", &it.csv, "Also write the results as CSV"}};
}

Options flags_of(Effort& it) {
  return {{"-j,--jobs", &it.jobs, "Threads to use (default: all cores, as far as memory allows)"},
          {"--fresh", &it.fresh, "Ignore what earlier sweeps saved beside the trace"}};
}

template <class Request>
Options advice_outputs(Request& it) {
  return Options{{"-o,--output", &it.output, "Also write the JSON to this file"}} + json_flag() +
         flags_of(it.pictures);
}

template <class Request>
Options site_flags(Request& it) {
  return flags_of(it.setting) +
         Options{{"--library", &it.libraries,
                  "Charge functions whose names start so to their callers. Repeatable"},
                 {"--partial", &it.partial, "Answer even if other processes did most of the work"}};
}

Command tune_command() {
  static TuneRequest it;
  return {
      "tune", "Run a program a few times, and print the best settings for it, measured",
      "gcsim tune --max-memory 150MiB -- ocamlopt.opt -c big.ml",
      Options{
          {"--runs", &it.runs, "The most times to run the command, from 5 (default: 11)"},
          {"--before", &it.before, "A shell command to run before each run, such as 'dune clean'"},
          {"--input", &it.inputs,
           "Stands for {} in the command. Repeatable: one line serves them all"},
          {"--trace", &it.trace, "Keep the recording in this file"},
          {"--prior", &it.prior, "For a program that cannot be recorded: a trace of another build"},
          {"--any-output", &it.any_output, "Do not compare what the runs print"}} +
          flags_of(it.program,
                   "Tune only the processes of this executable, main class or jar. Repeatable") +
          turns_flag(it.program) + flags_of(it.limits) + advice_outputs(it),
      running(tune, it)};
}

Command record_command() {
  static RecordRequest it;
  return {"record", "Run a native OCaml or Java program once and write its trace",
          "gcsim record -o trace.bin -- ocamlopt.opt -c big.ml",
          Options{{"-o,--output", &it.output, "The trace to write (default: trace.bin)"}} +
              flags_of(it.program,
                       "Record only the processes of this executable, main class or jar, each to a "
                       "file. Repeatable"),
          running(commands::record, it, Form::beside_program)};
}

Command replay_command() {
  static ReplayRequest it;
  return {
      "replay", "Predict what the collector would cost at one setting",
      "gcsim replay trace.bin --set s=1M,o=200",
      flags_of(it.setting) +
          Options{{"trace", &it.trace, "The trace", required},
                  {"--slices", &it.slices, "Also show the cost in N equal slices of allocation"},
                  {"--timeline", &it.timeline, "Also write every collection, for Perfetto to open"},
                  {"--format", &it.format,
                   "text (the default), json, or mmtk: Jikes RVM's statistics block"}} +
          json_flag() + flags_of(it.pictures) + flags_of(it.pricing),
      [] {
        if (!wants_json || it.format != "mmtk") return running(replay, it)();
        say("--json and --format mmtk exclude each other");
        return int{bad_usage};
      }};
}

Command sites_command() {
  static SitesRequest it;
  return {"sites", "Name the lines of code that cost the GC time, and what fixing each would gain",
          "gcsim sites trace.bin --baseline run.json --html sites.html",
          site_flags(it) +
              Options{{"trace", &it.trace, "The trace", required},
                      {"--top", &it.top, "How many sites to list (default: 10)"},
                      {"--simulate", &it.simulate,
                       "How many gains to find by a replay each (default: 4)"},
                      {"--html", &it.html, "Also write a page with a flame graph"},
                      {"--folded", &it.folded, "Also write folded stacks, in microseconds"},
                      {"--pprof", &it.pprof, "Also write a profile for pprof"}} +
              json_flag() + flags_of(it.pricing),
          running(sites, it)};
}

Command diff_command() {
  static DiffRequest it;
  return {"diff", "Tell whether a change made the GC work better or worse, and at which lines",
          "gcsim diff before.bin after.bin --fail-above 2",
          Options{{"before", &it.before,
                   "A trace, a folder of traces of one build, or a measurement", required},
                  {"after", &it.after, "Another of the same kind", required},
                  {"--fail-above", &it.fail_above,
                   "Exit with 3 if the second is worse by more, in percent"}} +
              site_flags(it) + json_flag(),
          running(diff, it)};
}

Command sweep_command() {
  static SweepRequest it;
  return {
      "sweep", "Predict a grid of settings, and recommend one",
      "gcsim sweep trace.bin --vary s=32k..8M:25 --vary o=40,80,120 --max-memory 500MiB",
      Options{{"traces", &it.traces, "One trace, or several to find a setting for all", required},
              {"--vary", &it.vary,
               "A setting and its values, as in o=40,80 or s=32k..8M:25. Repeatable"},
              {"--set", &it.set, "Settings that stay fixed"},
              {"--model", &it.models,
               "Collectors, with commas between (default: the recorded run's, or a JVM's three)"},
              {"--match", &it.match,
               "Allow the memory that this collector takes at the recorded settings"},
              {"--exact", &it.exact, "Replay every point in full"},
              {"--partial", &it.partial,
               "Advise from a trace that ends early, lacks most of the work, or is of a run that "
               "failed"},
              {"--shard", &it.shard,
               "Do part K/N only, for gcsim merge, or none (default: from a Slurm job array)"},
              {"--verify", &it.verify,
               "Measure the command after -- at the current and the best settings"},
              {"--runs", &it.runs, "Runs at each of those (default: 3)"},
              {"--any-output", &it.any_output, "Do not compare what those runs print"},
              {"command", &it.program.command, ""}} +
          window_flags(it.program) + turns_flag(it.program) + flags_of(it.limits) +
          flags_of(it.pricing) + flags_of(it.effort) + advice_outputs(it),
      [] {
        it.wants_shard_file = !wants_json;
        return running(sweep, it)();
      }};
}

Command merge_command() {
  static MergeRequest it;
  return {"merge", "Put the shards of a sweep together, and recommend a setting",
          "gcsim merge sweep-*-of-8.json",
          Options{{"shards", &it.shards, "What each sweep --shard wrote", required}} +
              flags_of(it.effort) + advice_outputs(it),
          running(merge, it)};
}

Command measure_command() {
  static MeasureRequest it;
  return {
      "measure", "Run a native OCaml or Java program and report what its collector really cost",
      "gcsim measure --set s=1M --runs 5 -o run.json -- ocamlopt.opt -c big.ml",
      Options{
          {"--set", &it.set, "Settings, which win over the program's own"},
          {"--vary", &it.vary, "A setting and its values, as in o=40,80 or s=32k..8M. Repeatable"},
          {"--runs", &it.runs, "Runs at each setting, for medians and spread (default: 1)"},
          {"-o,--output", &it.output, "Also write the results as JSON"},
          {"--slices", &it.slices, "Also show the cost in N equal slices of allocation"},
          {"--live", &it.live,
           "Publish the overhead as the program runs: on stderr, or to these files"},
          {"--jsonl", &it.jsonl, "Append a line of JSON at each interval"},
          {"--prometheus", &it.prometheus, "Keep a .prom file for node_exporter up to date"},
          {"--interval", &it.interval, "Time between figures (default: 5s)"},
          {"--name", &it.name, "The program's label in them (default: its executable's name)"}} +
          turns_flag(it.program) +
          flags_of(it.program, "Measure this executable, not the first suitable one"),
      running(measure, it, Form::beside_program)};
}

Command check_command() {
  static CheckRequest it;
  return {"check",
          "Judge the latest figure of measure --live, as a Nagios plugin",
          "gcsim check server.prom --warning 20 --critical 40",
          {{"file", &it.file, "What --prometheus or --jsonl writes", required},
           {"-w,--warning", &it.warning,
            "Warn above this GC overhead in percent, or by a Nagios range such as 5:20 (default: "
            "20)"},
           {"-c,--critical", &it.critical, "The same for critical (default: 40)"},
           {"--max-age", &it.max_age,
            "An older figure is unknown, as in 60s (default: three intervals, and 5s)"}},
          running(check, it),
          // Status 2 would mean critical.
          [](const std::string& cause) {
            const NagiosState state = unknown_state(cause);
            print(state.line);
            return int{state.status};
          }};
}

Command compare_command() {
  static CompareRequest it;
  return {"compare", "Replay each measurement's settings, and show predicted beside measured",
          "gcsim compare trace.bin grid.json --baseline run.json --tolerance 10",
          Options{{"trace", &it.trace, "The trace", required},
                  {"measurements", &it.measurements, "Files that measure wrote or read accepts",
                   required},
                  {"--tolerance", &it.tolerance,
                   "Exit with 3 if an error is larger: a percentage, or as in "
                   "gc_share=4,promoted_bytes=5"}} +
              json_flag() + flags_of(it.pictures) + flags_of(it.pricing),
          running(compare, it)};
}

Command read_command() {
  static ReadRequest it;
  return {"read", "Say what a profile, GC statistics or a GC log holds", "gcsim read gc.log",
          Options{{"file", &it.file, "The file, or - for standard input", required},
                  {"--format", &it.format, "The format to read, if the file holds several"}} +
              json_flag(),
          running(commands::read, it)};
}

Command calibrate_command() {
  static CalibrateRequest it;
  return {
      "calibrate", "Fit this machine's costs, in about a minute, and save them for later commands",
      "gcsim calibrate",
      Options{{"-o,--output", &it.output, "Where to save (default: where other commands look)"},
              {"--runtime", &it.runtime,
               fmt::format("{} (default: the first that has a compiler here)",
                           fmt::join(commands::models().runtimes, " or "))},
              {"--from", &it.from, "The profile to start from (default: the shipped one)"},
              {"--runs", &it.runs, "Runs of each program at each setting (default: 1)"},
              {"--callgrind", &it.callgrind, "Also fit instruction counts, with valgrind. Slow"}} +
          json_flag(),
      running(calibrate, it)};
}

Command info_command() {
  static FileRequest it;
  return {"info", "Say what is in a trace", "gcsim info trace.bin",
          Options{{"trace", &it.input, "The trace", required}} + json_flag() +
              keep_flag(it.keep_arguments),
          running(info, it)};
}

Command import_command() {
  static FileRequest it;
  return {"import", "Make a trace from its plain text form, or from a GarCoSim trace",
          "gcsim import events.txt -o trace.bin",
          Options{{"file", &it.input, "The text", required},
                  {"-o,--output", &it.output, "The trace to write", required}} +
              keep_flag(it.keep_arguments),
          running(import_trace, it)};
}

Command export_command() {
  static FileRequest it;
  return {"export", "Write a trace as plain text", "gcsim export trace.bin -o events.txt",
          Options{{"trace", &it.input, "The trace", required},
                  {"-o,--output", &it.output, "The file to write (default: standard output)"}} +
              keep_flag(it.keep_arguments),
          running(export_trace, it)};
}

Command synth_command() {
  static SynthRequest it;
  std::string patterns = "One of:";
  for (const auto& [name, help] : commands::models().patterns)
    patterns += fmt::format("\n{}: {}", name, help);
  return {"synth", "Make a synthetic trace with known answers",
          "gcsim synth queue --allocate 1GiB --live 10MiB -o queue.bin",
          Options{{"pattern", &it.pattern, patterns, required},
                  {"-o,--output", &it.output, "The trace to write", required},
                  {"--allocate", &it.allocate, "How much to allocate (default: 64MiB)"},
                  {"--live", &it.live, "How much to keep reachable (default: 1MiB)"},
                  {"--seed", &it.seed, "The same seed gives the same trace (default: 1)"}} +
              json_flag("Print the answers as JSON"),
          running(synth, it)};
}

Command models_command() {
  return {"models", "List the collectors and their settings", "gcsim models", json_flag(),
          [] { return deliver(commands::models(), wants_json ? Form::json : Form::text); }};
}

Command demangle_command() {
  static Strings names;
  return {"demangle",
          "Spell OCaml's symbols as their source does",
          "nm program | gcsim demangle",
          {{"names", &names, "The symbols (default: filter standard input)"}},
          [] {
            for (const std::string& name : names) print(demangle(name) + '\n');
            for (std::string line; names.empty() && std::getline(std::cin, line);)
              print(demangle_text(line) + (std::cin.eof() ? "" : "\n"));
            return int{done};
          }};
}

}  // namespace

std::vector<Command> all_commands() {
  return {tune_command(),   record_command(),  replay_command(), sites_command(),
          diff_command(),   sweep_command(),   merge_command(),  measure_command(),
          check_command(),  compare_command(), read_command(),   calibrate_command(),
          info_command(),   import_command(),  export_command(), synth_command(),
          models_command(), demangle_command()};
}

}  // namespace gcsim::cli
