// Runs the user's command, as often as the budget allows, and sees that each run does the same.
#pragma once

#include <chrono>
#include <set>

#include "analysis/advice/evaluator.hpp"
#include "analysis/measure/measure.hpp"
#include "sim/runtime.hpp"
#include "traces/output_file.hpp"
#include "traces/record/output_digest.hpp"
#include "traces/record/repeated_input.hpp"

namespace gcsim {

struct Job {
  record::Target target;
  std::string before{};               // a shell command, for each run
  std::size_t runs = 11;              // at most, the recording included
  bool any_output = false;            // or else a line must not change what the command prints
  std::vector<std::string> inputs{};  // each stands for {} in the command. A run is of them all
  std::filesystem::path trace{};      // where to keep the recording
  std::filesystem::path prior{};      // a trace to take in place of one, for plain runs
};

using Reporter = std::function<void(const std::string&)>;

// gcsim itself got a signal, and must not run the command again.
struct StopRequested {};

class Runner {
 public:
  Runner(Job job, Reporter report);

  // Of all inputs, as one file. Returns why nothing could be attached to, if that is so.
  std::string record(const std::filesystem::path& path);
  // What the command writes to standard error with that in its environment.
  FilePart errors_with(const std::string& variable);
  // From now on nothing is loaded into the command. See run_plainly.
  void run_unwatched();

  // Throws if the command fails. A run that ended by the clock is given for as much work as was
  // recorded.
  Result measure_current();
  // There must have been a run at the current settings. In turns, it takes another of them.
  Evaluation attempt(const PasteLines& lines, const std::string& label);
  // Of lines that will not be advised, so that what it prints does not matter.
  std::optional<Result> probe(const PasteLines& lines, const std::string& label) {
    return measure({lines}, {label}).front().result;
  }

  [[nodiscard]] std::size_t left() const { return job_.runs - done_; }
  [[nodiscard]] bool is_open_ended() const { return is_open_ended_; }
  [[nodiscard]] bool names_processes() const { return !job_.target.processes.empty(); }
  [[nodiscard]] bool takes_turns() const { return job_.target.in_turns; }
  // Work between two runs that takes about so many of them.
  void announce(const std::string& work, double runs) const;

  // A sentence on each line that changed what the command does.
  [[nodiscard]] const std::vector<std::string>& left_out() const { return left_out_; }
  [[nodiscard]] Warnings warnings() const;

 private:
  using Clock = std::chrono::steady_clock;
  using Digests = record::OutputDigest::Digests;

  struct Run {
    std::optional<Result> result;
    std::string failure;  // if there is no result
    std::uint64_t output;
  };

  using Start = std::function<void(std::size_t, record::Target)>;

  // Several take turns. Returns a digest of what each printed. Only the first output is shown.
  std::vector<Digests> run(std::span<const std::string> labels, const Start& start);
  std::vector<Run> measure(const std::vector<PasteLines>& lines,
                           const std::vector<std::string>& labels);
  Run judged(MeasuredRun measured, Digests digests);
  Result as_current(Run run);
  void count_as_first_run(Result& run);
  Result on_recorded_work(Result run);
  [[nodiscard]] bool checks_output() const;

  Job job_;
  std::vector<std::vector<std::string>> commands_;  // one for each input
  Reporter report_;
  record::RepeatedInput input_;
  std::size_t done_ = 0;
  std::chrono::duration<double> run_time_{};  // of the latest
  Figure recorded_bytes_;
  Figure first_seconds_;  // at the current settings
  std::string first_model_;
  Figure first_allocation_per_output_;
  bool work_may_differ_ = false;
  int usual_status_ = 0;  // not zero if each run is ended by a signal
  bool is_open_ended_ = false;
  bool is_watched_ = true;
  bool has_several_processes_ = false;     // whose lines may come in any order
  std::set<std::uint64_t> usual_outputs_;  // at the current settings
  std::vector<std::string> left_out_;
};

}  // namespace gcsim
