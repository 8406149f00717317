// Whole tunings, on real runs that tests/validation/store_runs.py stored.
#include <gtest/gtest.h>

#include <random>

#include "analysis/advice/choice.hpp"
#include "analysis/advice/subject.hpp"
#include "analysis/measure/measure.hpp"
#include "analysis/results/result_json.hpp"
#include "tests/unit/support/scratch.hpp"

namespace gcsim {
namespace {

constexpr std::size_t runs_after_recording = 10;
constexpr unsigned draws = 20;

class StoredProgram final : public Evaluator {
 public:
  explicit StoredProgram(const std::string& name) {
    const std::filesystem::path stored = std::filesystem::path(GCSIM_FIXTURES) / "stored" / name;
    const std::vector<Result> all = load_results(stored.string() + ".json");
    std::filesystem::copy_file(stored.string() + ".bin", scratch_ / name);
    subjects_ = subject_to_search(scratch_ / name, {default_profile()}, all.front());
    Subject& subject = subjects_.front();
    const Model& model = subject.trace().model();
    std::vector<Scenario> grid;
    for (const Result& run : all) {
      const Settings changes = changes_from(all.front().settings, run.settings);
      runs_[{changes.empty() ? nullptr : &model, changes}].push_back(run);
      grid.push_back({&model, changes});
    }
    subject.fast(model).prepare(grid);
    for (const auto& it : runs_)
      estimates_[it.first] = subject.scaled(subject.fast(model), {&model, it.first.changes});
  }

  Evaluation evaluate(const Proposal& it) override {
    --left_;
    return {runs_.at(it)[random_() % runs_.at(it).size()]};
  }
  [[nodiscard]] std::size_t left() const override { return left_; }

  std::optional<Proposal> tuned(const Goal& goal) {
    left_ = runs_after_recording;
    Forecast forecast(estimates_.at({}), [&](std::span<const Observation> it) {
      return subjects_.front().predictor().correction_by(it, Result::Engine::fast);
    });
    forecast.observe({}, evaluate({}).result);
    for (const auto& [proposal, estimate] : estimates_) forecast.add(proposal, estimate);
    spend_runs(forecast, goal, *this);
    return advised(forecast, goal.around(forecast.current()));
  }

  // The medians of all its runs.
  [[nodiscard]] Result truth(const Proposal& it) const { return combine_runs(runs_.at(it)); }

 private:
  Scratch scratch_;
  std::deque<Subject> subjects_;
  std::map<Proposal, std::vector<Result>> runs_;
  std::map<Proposal, Result> estimates_;
  std::size_t left_ = 0;
  std::mt19937 random_{27};
};

TEST(Tuning, GivesAFasterLineThatKeepsItsLimit) {
  StoredProgram program("collects");
  const Result current = program.truth({});
  for (const double room : {1.5, 3.0}) {
    const Goal goal{.memory_bytes = room * current.command_bytes()};
    for (unsigned draw = 0; draw < draws; ++draw) {
      const Result advised = program.truth(program.tuned(goal).value());
      EXPECT_LE(advised.command_bytes(), goal.memory_bytes) << draw;
      EXPECT_LT(advised.command_seconds(), current.command_seconds()) << draw;
    }
  }
}

TEST(Tuning, FindsASmallerSettingAndNoneForALimitThatNothingKeeps) {
  StoredProgram program("collects");
  EXPECT_LT(program.truth(program.tuned({.least = Objective::memory}).value()).command_bytes(),
            0.8 * program.truth({}).command_bytes());
  EXPECT_FALSE(program.tuned({.memory_bytes = 1 << 20}));
}

TEST(Tuning, GivesAtMostOneLineInTwentyWhereThereIsNothingToGain) {
  StoredProgram program("computes");
  unsigned lines = 0;
  for (unsigned draw = 0; draw < 10 * draws; ++draw) lines += program.tuned({}) != Proposal{};
  EXPECT_LE(lines, 10);
}

}  // namespace
}  // namespace gcsim
