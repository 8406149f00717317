// Publishes a running program's overhead from a thread of its own, so that a slow or full disk
// holds nothing else up.
#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "analysis/live/figure.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim {

struct LiveOptions {
  double interval_seconds = 5;
  std::string name;        // of the program, if not its executable's
  std::string json_lines;  // with neither file, a line goes to stderr
  std::string prometheus;
};

class Publisher {
 public:
  Publisher(LiveOptions options, const record::Channel& channel);
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  ~Publisher();  // says that the program has ended

  void update(const record::Sample& sample);

 private:
  void run();
  void publish(record::Sample now, bool running);
  template <class Write>
  void try_writing(const std::string& path, Write write);

  LiveOptions options_;
  const record::Channel& channel_;
  record::Sample published_{};
  std::int64_t published_gc_time_ = 0;
  std::set<std::string> failing_;

  std::mutex mutex_;
  std::condition_variable ending_;
  record::Sample latest_{};
  bool ended_ = false;
  std::thread thread_{[this] { run(); }};
};

}  // namespace gcsim
