#include "cli/answer_flags.hpp"

#include "analysis/report/pictures/pages.hpp"
#include "cli/console.hpp"
#include "traces/error.hpp"

#include "traces/output_file.hpp"

namespace gcsim::cli {

std::vector<Option> AnswerFlags::with(std::vector<Option> options) {
  options.insert(
      options.end(),
      {{"-j,--jobs", &jobs_, "Threads to use (default: all cores, as far as memory allows)"},
       {"--fresh", &fresh_, "Ignore what earlier sweeps saved beside the trace"}});
  return with_outputs(std::move(options));
}

std::vector<Option> AnswerFlags::with_outputs(std::vector<Option> options) {
  options.insert(options.end(),
                 {{"-o,--output", &output_, "Also write the JSON to this file", Role::output},
                  {"--json", &json_, "Print JSON"}});
  return files_.with(std::move(options));
}

void AnswerFlags::check(bool shard) const {
  if (shard && files_.any())
    throw UsageError("--html and --csv need the whole sweep: give them to gcsim merge");
  files_.check();
  if (!output_.empty()) check_writable(output_);
}

Effort AnswerFlags::effort(Progress progress) const { return {jobs_, fresh_, std::move(progress)}; }

int AnswerFlags::deliver(const Answer& answer) const {
  const std::string document = json_ || !output_.empty() ? to_json_text(answer) : "";
  if (!output_.empty()) write_file(output_, document);
  files_.write(answer.results.wholes, [&] { return sweep_page(answer); });
  print(json_ ? document : report(answer));
  warn(answer.warnings);
  if (!answer.advice) say("no setting is within the limits");
  return answer.advice ? done : threshold_missed;
}

void AnswerFlags::deliver_shard(const std::string& document, const std::string& otherwise) const {
  if (json_) print(document);
  if (json_ && output_.empty()) return;
  const std::string& path = output_.empty() ? otherwise : output_;
  write_file(path, document);
  say(fmt::format("wrote {}. When every shard is done, run gcsim merge on them", path));
}

}  // namespace gcsim::cli
