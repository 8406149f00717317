#include "cli/answer_flags.hpp"

#include "analysis/parallel.hpp"
#include "cli/console.hpp"
#include "traces/output_file.hpp"

namespace gcsim::cli {

std::vector<Option> AnswerFlags::with(std::vector<Option> options) {
  options.insert(options.end(),
                 {{"-j,--jobs", &jobs_, "Threads to use (default: all cores)"},
                  {"--fresh", &fresh_, "Ignore what earlier sweeps saved beside the trace"},
                  {"-o,--output", &output_, "Also write the JSON to this file"},
                  {"--json", &json_, "Print JSON"}});
  return options;
}

void AnswerFlags::check() const {
  if (!output_.empty()) check_writable(output_);
}

Effort AnswerFlags::effort(Progress progress) const {
  return {jobs_ == 0 ? all_cores() : std::min<std::size_t>(jobs_, 1024), fresh_,
          std::move(progress)};
}

int AnswerFlags::deliver(const Answer& answer) const {
  const std::string document = json_ || !output_.empty() ? pretty(to_json(answer)) : "";
  if (!output_.empty()) write_file(output_, document);
  print(json_ ? document : report(answer));
  warn(answer.warnings);
  if (!answer.advice) say("no setting of the grid is within the limits");
  return answer.advice ? done : threshold_missed;
}

void AnswerFlags::deliver_shard(const Json& document, const std::string& otherwise) const {
  if (json_) print(pretty(document));
  if (json_ && output_.empty()) return;
  const std::string& path = output_.empty() ? otherwise : output_;
  write_file(path, pretty(document));
  say(fmt::format("wrote {}. When every shard is done, run gcsim merge on them", path));
}

}  // namespace gcsim::cli
