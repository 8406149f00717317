#include "gcsim/gcsim.hpp"

#include "gcsim/commands.hpp"
#include "traces/binary/reader.hpp"
#include "traces/binary/writer.hpp"

namespace gcsim {
namespace {

commands::Strings list_of(const std::string& item) {
  return item.empty() ? commands::Strings{} : commands::Strings{item};
}

commands::Pricing pricing_in(const Options& options) {
  return {list_of(options.baseline), options.profile, !options.cache_model};
}

std::vector<std::string> texts_of(const Warnings& warnings) {
  std::vector<std::string> texts;
  texts.reserve(warnings.size());
  for (const Warning& it : warnings) texts.push_back(it.text);
  return texts;
}

}  // namespace

TraceHeader read_trace(const std::filesystem::path& path, TraceSink& sink) {
  const TraceFile trace(path);
  trace.read(sink);
  return trace.header();
}

void write_trace(const std::filesystem::path& path, const TraceHeader& header,
                 const std::function<void(TraceSink&)>& produce) {
  TraceHeader written = header;  // the caller has chosen what to put in it
  screen_command(written.command, written.arguments_digest, Arguments::keep);
  TraceWriter writer(path, written);
  produce(writer);
  writer.finish();
}

Prediction replay_trace(const std::filesystem::path& trace, const Options& options) {
  commands::Results reply =
      commands::replay({trace, {options.model, {options.set}}, pricing_in(options)});
  reply.results.front().warnings = texts_of(reply.warnings);
  return reply.results.front();
}

SweptGrid sweep_trace(const std::filesystem::path& trace, const std::vector<std::string>& vary,
                      const Options& options, std::optional<Bytes> max_memory) {
  const commands::Advice reply =
      commands::sweep({.traces = {trace},
                       .vary = vary,
                       .set = {options.set},
                       .models = list_of(options.model),
                       .limits = {max_memory ? std::to_string(max_memory->count) + 'B' : ""},
                       .pricing = pricing_in(options),
                       .partial = options.partial,
                       .shard = "none"});
  return {reply.points, reply.frontier, reply.best_index, texts_of(reply.warnings)};
}

}  // namespace gcsim
