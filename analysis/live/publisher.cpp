#include "analysis/live/publisher.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "sim/samples.hpp"
#include "traces/error.hpp"
#include "traces/output_file.hpp"
#include "traces/units.hpp"

namespace gcsim {
namespace {

// The file is opened each time, so that it can be rotated. Half a line is taken back.
void append_line(const std::string& path, const std::string& line) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
  if (file < 0) throw Error("{}: {}", path, std::strerror(errno));
  const ssize_t written = write(file, line.data(), line.size());
  const int cause = written < 0 ? errno : ENOSPC;
  const bool whole = written == std::ssize(line);
  if (!whole && written > 0) std::ignore = ftruncate(file, lseek(file, 0, SEEK_CUR) - written);
  close(file);
  if (!whole) throw Error("{}: {}", path, std::strerror(cause));
}

// Samples come only with collections, so a program that stops collecting would keep its last share.
std::int64_t cpu_time_of(pid_t process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) return 0;
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::int64_t cpu_time_of(pid_t process, pid_t thread) {
  std::int64_t time = 0;
  std::ifstream(fmt::format("/proc/{}/task/{}/schedstat", process, thread)) >> time;
  return time;
}

// Samples also leave out the collection that is under way, however long it has lasted.
std::int64_t gc_time_of(const record::Channel& channel) {
  std::optional<record::CollectorClock::State> clock;
  for (int tries = 0; tries < 100 && !clock; ++tries) clock = channel.collector_clock.get();
  if (!clock) return 0;
  std::int64_t time = clock->counted;
  for (const auto [thread, counted_until] :
       std::span(clock->workers).first(std::min(clock->worker_count, clock->workers.size()))) {
    const std::int64_t now = thread == record::CollectorClock::all_threads
                                 ? cpu_time_of(channel.process)
                                 : cpu_time_of(channel.process, thread);
    time += std::max<std::int64_t>(0, now - counted_until);
  }
  return time;
}

// A collection's time joins that of its kind only when it ends, but counts in these at once.
Result with_gc_time(const record::Sample& sample, std::int64_t nanoseconds) {
  Result result = result_of(sample);
  auto& time = result.time;
  const double total = 1e-9 * static_cast<double>(sample[record::Flow::cpu_time]);
  time.total_seconds = total;
  time.gc_seconds = std::min(1e-9 * static_cast<double>(nanoseconds), total);
  time.mutator_seconds = total - *time.gc_seconds;
  time.gc_share = total > 0 ? *time.gc_seconds / total : 0;
  return result;
}

}  // namespace

Publisher::Publisher(LiveOptions options, const record::Channel& channel)
    : options_(std::move(options)), channel_(channel) {}

Publisher::~Publisher() {
  {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
  }
  ending_.notify_one();
  thread_.join();
}

void Publisher::update(const record::Sample& sample) {
  const std::scoped_lock lock(mutex_);
  latest_ = sample;
}

void Publisher::run() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);  // a closed pipe or a size limit is then only an error
  const std::chrono::duration<double> interval(options_.interval_seconds);
  for (bool running = true; running;) {
    std::unique_lock lock(mutex_);
    running = !ending_.wait_for(lock, interval, [&] { return ended_; });
    const record::Sample now = latest_;
    lock.unlock();
    publish(now, running);
  }
}

void Publisher::publish(record::Sample now, bool running) {
  using record::Flow;
  const std::int64_t gc_time =
      std::max({now.gc_time(), published_gc_time_, running ? gc_time_of(channel_) : 0});
  now[Flow::cpu_time] = std::max({now[Flow::cpu_time], published_[Flow::cpu_time],
                                  running ? cpu_time_of(channel_.process) : 0});
  record::Sample recent{};
  recent.add(std::exchange(published_, now), now);
  const std::int64_t recent_gc_time = gc_time - std::exchange(published_gc_time_, gc_time);

  LiveFigure figure{options_.name,
                    {},
                    with_gc_time(now, gc_time),
                    with_gc_time(recent, recent_gc_time),
                    to_bytes(Words{now.heap_words}).real()};
  const std::chrono::duration<double> timestamp =
      std::chrono::system_clock::now().time_since_epoch();
  figure.status = {*figure.recent.time.gc_share, options_.interval_seconds, timestamp.count(),
                   running};

  try_writing(options_.json_lines,
              [&](const std::string& path) { append_line(path, json_line(figure)); });
  try_writing(options_.prometheus,
              [&](const std::string& path) { write_file(path, prometheus_text(figure)); });
  if (running && options_.json_lines.empty() && options_.prometheus.empty())
    std::fputs(terminal_line(figure).c_str(), stderr);
}

template <class Write>
void Publisher::try_writing(const std::string& path, Write write) {
  if (path.empty()) return;
  try {
    write(path);
    failing_.erase(path);
  } catch (const std::exception& error) {
    if (failing_.insert(path).second)
      std::fprintf(stderr, "gcsim: warning: %s. The program runs on\n", error.what());
  }
}

}  // namespace gcsim
