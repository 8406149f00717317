// A program whose real runs were stored, so that a tuning can be replayed under draws of real
// noise.
#pragma once

#include <random>

#include "analysis/advice/evaluator.hpp"
#include "analysis/inference/measured_scenario.hpp"
#include "analysis/results/result_json.hpp"
#include "traces/json_file.hpp"

namespace gcsim {

struct StoredProgram {
  // As tunings.py writes it.
  explicit StoredProgram(const Json& in)
      : name(in.at("name")),
        runtime(in.at("runtime")),
        trace(in.at("trace").get<std::string>()),
        is_scored(in.at("is_scored")),
        is_fitted(in.at("is_fitted")),
        truth(results_from_json(in)),
        noise(in.at("noise").get<decltype(noise)>()),
        rule_of_thumb(in.at("rule_of_thumb")) {
    const TraceHeader header = TraceFile(trace).header();
    proposals.emplace_back();
    for (const Result& it : std::span(truth).subspan(1)) {
      const Scenario scenario = scenario_of(it, header);
      proposals.push_back({scenario.model, scenario.pinned});
    }
  }

  [[nodiscard]] Result run(std::size_t setting, std::size_t moment) const {
    Result it = truth[setting];
    const double rest = it.command_seconds() - *it.time.total_seconds;
    for (const auto& [key, factor] : noise[moment % noise.size()])
      scale_figures({&figure_spec(key).of(it)}, factor);
    set_times(it, {*it.time.minor_seconds, *it.time.major_seconds, 0, 0}, *it.time.mutator_seconds);
    it.tree.cpu_seconds = *it.time.total_seconds + rest;
    it.runs = 1;
    return it;
  }
  [[nodiscard]] std::size_t setting_of(const Proposal& it) const {
    return std::ranges::find(proposals, it) - proposals.begin();
  }
  [[nodiscard]] double gain(std::size_t setting) const {
    return 1 - truth[setting].command_seconds() / truth.front().command_seconds();
  }

  std::string name, runtime;
  std::filesystem::path trace;
  bool is_scored, is_fitted;  // the latter, if priors are fitted on it
  std::vector<Result> truth;  // the mean at each setting, the current one first
  std::vector<std::map<std::string, double>> noise;  // real runs in a row, as factors by figure
  std::size_t rule_of_thumb;
  std::vector<Proposal> proposals;
};

// Its runs take the noise of stored ones that followed each other, from a random start.
class StoredRuns : public Evaluator {
 public:
  StoredRuns(const StoredProgram& program, std::size_t budget, std::size_t seed)
      : program_(program), budget_(budget), start_(std::mt19937_64(seed)() >> 1) {}

  Result run(std::size_t setting) { return program_.run(setting, start_ + made_++); }
  Evaluation evaluate(const Proposal& it) override { return {run(program_.setting_of(it))}; }
  [[nodiscard]] std::size_t left() const override { return budget_ - made_; }
  [[nodiscard]] std::size_t made() const { return made_; }

 private:
  const StoredProgram& program_;
  std::size_t budget_, start_, made_ = 0;
};

// What one tuning advised. A claim is a share of the time.
struct Tuned {
  std::size_t setting = 0, runs = 0;
  Figure claim{}, claim_error{};
};

// The limits, as multiples of today's memory.
inline constexpr std::array memory_rooms{1.1, 1.5, 3.0};

// `later` is the moment of a run with the line pasted.
inline Json score_of(const StoredProgram& program, double limit, const Tuned& it,
                     std::size_t later) {
  double best = 0;
  for (std::size_t i = 0; i < program.truth.size(); ++i) {
    if (program.truth[i].command_bytes() <= limit) best = std::max(best, program.gain(i));
  }
  const double gain = program.gain(it.setting);
  const bool is_line = it.setting != 0;
  const bool fits = program.truth[it.setting].command_bytes() <= limit;
  Json score{{"program", program.name},
             {"regret", best - (fits ? gain : std::min(gain, 0.0))},
             {"broken", is_line && program.run(it.setting, later).command_bytes() > limit},
             {"false_gain", is_line && gain <= 0},
             {"runs", it.runs}};
  if (is_line && it.claim) {
    score["claim_error"] = std::abs(*it.claim - gain);
    score["in_range"] = std::abs(*it.claim - gain) <= it.claim_error;
  }
  return score;
}

}  // namespace gcsim
