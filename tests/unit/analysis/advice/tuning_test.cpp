// Whole tunings, on real runs that tests/validation/store_runs.py stored.
#include "analysis/advice/tuning.hpp"

#include <gtest/gtest.h>

#include "analysis/measure/measure.hpp"
#include "analysis/results/result_json.hpp"
#include "tests/unit/support/scratch.hpp"

namespace gcsim {
namespace {

constexpr std::size_t runs_after_recording = 10;
constexpr unsigned draws = 20;

class StoredProgram {
 public:
  explicit StoredProgram(const std::string& name) {
    const std::filesystem::path stored = std::filesystem::path(GCSIM_FIXTURES) / "stored" / name;
    runs_ = load_results(stored.string() + ".json");
    std::filesystem::copy_file(stored.string() + ".bin", scratch_ / name);
    subjects_ = subjects_to_search(std::array{scratch_ / name}, {default_profile()}, runs_.front());
  }

  Answer tuned(const Goal& goal, unsigned seed) {
    StoredRuns runs(runs_, runs_after_recording, seed);
    Forecast forecast(subjects_, *runs.evaluate({}).result, runs);
    Search search(forecast, goal);
    Answer answer = choose_by_runs(runs, forecast, search, goal);
    EXPECT_LE(runs.left(), runs_after_recording);
    return answer;
  }

  // The medians of all its runs.
  [[nodiscard]] Result truth(const Settings& settings) const {
    std::vector<Result> there = runs_;
    std::erase_if(there, [&](const Result& it) { return it.settings != settings; });
    return combine_runs(there);
  }
  [[nodiscard]] Result current() const { return truth(runs_.front().settings); }
  [[nodiscard]] Result advised(const Answer& answer) const {
    return truth(answer.results.wholes.at(answer.results.best.value()).settings);
  }

 private:
  Scratch scratch_;
  std::vector<Result> runs_;
  std::deque<Subject> subjects_;
};

TEST(Tuning, GivesAFasterLineThatKeepsItsLimit) {
  StoredProgram program("collects");
  for (const double room : {1.5, 3.0}) {
    const Goal goal{.memory_bytes = room * program.current().command_bytes()};
    unsigned lines = 0;
    for (unsigned seed = 0; seed < draws; ++seed) {
      const Answer answer = program.tuned(goal, seed);
      EXPECT_LE(program.advised(answer).command_bytes(), goal.memory_bytes) << seed;
      EXPECT_LE(program.advised(answer).command_seconds(), program.current().command_seconds())
          << seed;
      lines += !answer.lines().empty();
    }
    EXPECT_EQ(lines, draws) << room;  // s=512k is a fifth faster
  }
}

TEST(Tuning, FindsASmallerSettingAndNamesALimitThatNothingKeeps) {
  StoredProgram program("collects");
  EXPECT_LT(program.advised(program.tuned({.least_memory = true}, 0)).command_bytes(),
            0.8 * program.current().command_bytes());
  const Answer none = program.tuned({.memory_bytes = 1 << 20}, 0);
  EXPECT_FALSE(none.advice);
  EXPECT_TRUE(none.results.nearest);
}

TEST(Tuning, GivesNoLineWhereThereIsNothingToGain) {
  StoredProgram program("computes");
  for (unsigned seed = 0; seed < draws; ++seed)
    EXPECT_TRUE(program.tuned({}, seed).lines().empty()) << seed;
}

}  // namespace
}  // namespace gcsim
