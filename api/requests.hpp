// Checks the parts that requests share, and turns them into the layers' own types.
#pragma once

#include "analysis/advice/goal.hpp"
#include "analysis/inference/predictor.hpp"
#include "analysis/results/workload.hpp"
#include "api/file_guard.hpp"
#include "gcsim/commands.hpp"
#include "traces/json_file.hpp"
#include "traces/record/target.hpp"

namespace gcsim::commands {

constexpr Arguments arguments_of(bool keep) { return keep ? Arguments::keep : Arguments::hide; }
record::Target target_of(const Program& program);
Goal goal_of(const Limits& limits);
Scenario scenario_of(const Setting& setting, const Trace& trace);
PredictionOptions options_of(const Pricing& pricing);
// Of "2" or "2%". Absent if it is neither.
Figure share_of(const std::string& percent);

// None, or one for each trace. What has to be said of them is added to `warnings`.
std::vector<std::vector<Result>> baselines_of(const Pricing& pricing, const Strings& traces,
                                              Warnings& warnings);
Predictor predictor_of(const Pricing& pricing, const Workload& workload, const Listener& listener,
                       Warnings& warnings);

Progress progress_of(const Listener& listener, std::string_view task);

// If the user's program failed, the reply has its status as a shell would give it.
void pass_on(int wait_status, Reply& reply);

Prediction prediction_of(const Result& result);
// `page` is made only if it is wanted.
void write(const Pictures& pictures, std::span<const Result> rows,
           const std::function<std::string()>& page);

// Gives a reply its text and its JSON, each made only when it is asked for.
template <class Subject, class Text, class Document>
void describe(Reply& reply, Subject subject, Text text, Document json) {
  const auto shared = std::make_shared<const Subject>(std::move(subject));
  reply.text = [=] { return text(*shared); };
  reply.json = [=] { return json(*shared); };
}
template <class Subject>
void describe(Reply& reply, Subject subject) {
  describe(
      reply, std::move(subject), [](const Subject& it) { return report(it); },
      [](const Subject& it) { return pretty(to_json(it)); });
}

}  // namespace gcsim::commands
