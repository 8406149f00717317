// The commands that read, convert or list.

#include "analysis/readers/demangle.hpp"
#include "analysis/readers/recognise.hpp"
#include "analysis/report/census_report.hpp"
#include "analysis/report/models_report.hpp"
#include "analysis/report/nagios.hpp"
#include "analysis/report/reading_report.hpp"
#include "analysis/report/tree_report.hpp"
#include "analysis/results/format.hpp"
#include "analysis/sweep/request.hpp"
#include "api/requests.hpp"
#include "runtimes/list.hpp"
#include "traces/binary/writer.hpp"
#include "traces/json_file.hpp"
#include "traces/text/export.hpp"
#include "traces/text/import.hpp"
#include "traces/text/synth.hpp"

namespace gcsim::commands {

Results read(const ReadRequest& it, const Listener& /*listener*/) {
  FileGuard().reads({it.file}, {FileKind::text}).check();
  std::optional<Reading> reading =
      recognise_file(it.file == "-" ? "/dev/stdin" : it.file, it.format);
  if (!reading) {
    throw Error("{}: found no {} in it", it.file,
                it.format.empty() ? "gprof or perf profile, folded stacks, OCaml, olly or MMTk "
                                    "statistics, or HotSpot or GraalVM log"
                                  : it.format);
  }
  Results reply{{.warnings = reading->result.warnings}, {prediction_of(reading->result)}};
  describe(
      reply, std::move(*reading), [](const Reading& all) { return report(all); },
      [](const Reading& all) { return to_json_text(all); });
  return reply;
}

Reply check(const CheckRequest& it, const Listener& /*listener*/) {
  NagiosState state{};
  try {
    state = nagios_state(read_live_status(it.file), it.warning, it.critical,
                         it.max_age.empty() ? Figure() : parse_seconds(it.max_age));
  } catch (const Error& error) {
    state = unknown_state(error.what());
  }
  return {.text = [=] { return state.line; }, .status = state.status};
}

Reply info(const FileRequest& it, const Listener& listener) {
  FileGuard().reads({it.input}, {FileKind::trace}).check();
  const Trace trace = open_trace(it.input, arguments_of(it.keep_arguments));
  if (trace.is_tree()) {
    return {[text = tree_report(trace)] { return std::string(text); },
            [json = pretty(tree_json(trace))] { return json; }, trace.summary().ending.warnings};
  }
  const Census census = take_census(trace, progress_of(listener, "Reading"));
  return {[text = report(trace, census)] { return std::string(text); },
          [json = pretty(to_json(trace, census))] { return json; },
          trace.summary().ending.warnings};
}

Reply import_trace(const FileRequest& it, const Listener& /*listener*/) {
  FileGuard().reads({it.input}, {FileKind::text}).writes("-o", it.output).check();
  return {.warnings = import_text(it.input, it.output, arguments_of(it.keep_arguments))};
}

Reply export_trace(const FileRequest& it, const Listener& /*listener*/) {
  FileGuard().reads({it.input}, {FileKind::trace}).writes("-o", it.output).check();
  const TraceFile trace(it.input, arguments_of(it.keep_arguments));
  trace.check_has_records();
  OutputFile file(it.output.empty() ? "-" : it.output);
  export_text(trace, file);
  file.commit();
  return {};
}

Reply synth(const SynthRequest& it, const Listener& /*listener*/) {
  const SynthOptions options{it.pattern, parse_bytes(it.allocate), parse_bytes(it.live), it.seed};
  FileGuard().writes("-o", it.output).check();
  TraceWriter writer(it.output, synth_header(options));
  const auto [allocated, live] = synthesize(options, writer);
  writer.finish();
  const std::string text = fmt::format("Synthetic trace: {} allocated, {} reachable at the end\n",
                                       format_bytes(allocated.real()), format_bytes(live.real()));
  const Json json{{"allocated_bytes", allocated.count}, {"final_live_bytes", live.count}};
  return {[=] { return std::string(text); }, [=] { return pretty(json); }};
}

Models models() {
  Models reply{{models_text, models_json}};
  for (const Model* it : gcsim::models()) reply.models.emplace_back(it->name);
  for (const RealRuntime* it : real_runtimes()) reply.runtimes.emplace_back(it->name());
  for (const auto& [name, help] : synth_patterns()) reply.patterns.emplace_back(name, help);
  return reply;
}

std::string demangle(const std::string& symbol) { return gcsim::demangle(symbol); }
std::string demangle_text(const std::string& text) { return gcsim::demangle_text(text); }

}  // namespace gcsim::commands
