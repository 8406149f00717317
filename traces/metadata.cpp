#include "traces/metadata.hpp"

#include <nlohmann/json.hpp>

#include "traces/error.hpp"

namespace gcsim {
namespace {

using nlohmann::json;

// A command line is bytes, and need not be UTF-8.
std::string dump(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

template <class Read>
auto parse(std::string_view text, std::string_view part, Read read) {
  try {
    return read(json::parse(text));
  } catch (const json::exception& error) {
    throw Error("its {} is damaged: {}", part, error.what());
  }
}

}  // namespace

std::string to_json_text(const TraceHeader& header) {
  json out = {
      {"runtime", header.runtime}, {"command", header.command}, {"settings", header.settings}};
  if (!header.arguments_digest.empty()) out["arguments_digest"] = header.arguments_digest;
  return dump(out);
}

std::string to_json_text(const TraceSummary& summary) {
  const TraceEnding& ending = summary.ending;
  json out = {{"epochs", summary.epochs},
              {"objects", summary.objects},
              {"young_bytes", summary.young_bytes.count},
              {"direct_bytes", summary.direct_bytes.count},
              {"complete", ending.complete},
              {"warnings", ending.warnings}};
  if (!ending.recorder.empty()) out["recorder"] = ending.recorder;
  if (ending.mutator_seconds) out["mutator_seconds"] = *ending.mutator_seconds;
  if (ending.other_memory) out["other_memory_bytes"] = ending.other_memory->count;
  return dump(out);
}

TraceHeader parse_trace_header(std::string_view text) {
  return parse(text, "header", [](const json& in) {
    TraceHeader header;
    in.at("runtime").get_to(header.runtime);
    in.at("command").get_to(header.command);
    in.at("settings").get_to(header.settings);
    header.arguments_digest = in.value("arguments_digest", "");
    return header;
  });
}

TraceSummary parse_trace_summary(std::string_view text) {
  return parse(text, "summary", [](const json& in) {
    TraceSummary summary;
    TraceEnding& ending = summary.ending;
    in.at("epochs").get_to(summary.epochs);
    in.at("objects").get_to(summary.objects);
    in.at("young_bytes").get_to(summary.young_bytes.count);
    in.at("direct_bytes").get_to(summary.direct_bytes.count);
    in.at("complete").get_to(ending.complete);
    in.at("warnings").get_to(ending.warnings);
    ending.recorder = in.value("recorder", ending.recorder);
    if (in.contains("mutator_seconds"))
      ending.mutator_seconds = in["mutator_seconds"].get<double>();
    if (in.contains("other_memory_bytes")) {
      ending.other_memory = Bytes{in["other_memory_bytes"].get<std::uint64_t>()};
    }
    return summary;
  });
}

}  // namespace gcsim
