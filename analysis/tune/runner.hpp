// Runs the user's command, as often as the budget allows.
#pragma once

#include <chrono>

#include "analysis/sweep/verification.hpp"

namespace gcsim {

struct Job {
  record::Target target;
  std::string before;     // a shell command, for each run
  std::size_t runs = 11;  // at most, the recording included
};

using Reporter = std::function<void(const std::string&)>;

// gcsim itself got a signal, and must not run the command again.
struct StopRequested {};

class Runner {
 public:
  Runner(Job job, Reporter report);

  // Returns the trace of each process. Only this run's output is shown.
  std::vector<std::filesystem::path> record(const std::filesystem::path& path);
  // Absent if the command fails with those lines. Without any, that is an error. A run that ended
  // by the clock is given for as much work as was recorded.
  std::optional<Result> measure(const PasteLines& lines, const std::string& label);

  [[nodiscard]] std::size_t left() const { return job_.runs - done_; }
  // Work between two runs that takes about so many of them.
  void announce(const std::string& work, double runs) const;

 private:
  using Clock = std::chrono::steady_clock;

  void begin_run(const std::string& label);

  Job job_;
  Reporter report_;
  off_t input_start_;  // negative unless the standard input is a file
  std::size_t done_ = 0;
  Clock::time_point began_;
  std::chrono::duration<double> run_time_{};  // of the latest
  double recorded_bytes_ = 0;
  int usual_status_ = 0;  // not zero if each run is ended by a signal
  bool is_open_ended_ = false;
};

}  // namespace gcsim
