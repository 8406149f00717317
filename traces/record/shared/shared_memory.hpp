// The memory that gcsim shares with the processes it watches: one Session, then a Channel for each
// process. A guest needs no file descriptor, thread or signal of its own, and whatever it wrote
// outlives it.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "traces/metadata.hpp"
#include "traces/record/shared/collector_clock.hpp"
#include "traces/record/shared/resident.hpp"
#include "traces/record/shared/sample.hpp"
#include "traces/record/shared/window.hpp"

namespace gcsim::record {

inline constexpr const char* session_variable = "GCSIM_SESSION";  // the path of the shared file
// Each keeps a mapping in gcsim, and the kernel allows 65,530 of those.
inline constexpr std::uint32_t max_processes = 16384;

template <std::size_t Capacity>
class FixedText {
 public:
  void assign(std::string_view text) { size_ = text.copy(bytes_.data(), Capacity); }
  [[nodiscard]] std::string_view view() const { return {bytes_.data(), std::min(size_, Capacity)}; }

 private:
  std::size_t size_;
  std::array<char, Capacity> bytes_;
};

inline timespec time_after(std::chrono::nanoseconds wait) {
  const auto end = (std::chrono::system_clock::now().time_since_epoch() + wait).count();
  return {end / 1'000'000'000, end % 1'000'000'000};
}

class Bell {
 public:
  void install() { sem_init(&semaphore_, 1, 0); }
  void ring() { sem_post(&semaphore_); }
  // Returns whether it rang in time.
  bool wait(std::chrono::nanoseconds patience) {
    const timespec deadline = time_after(patience);
    return sem_timedwait(&semaphore_, &deadline) == 0;
  }

 private:
  sem_t semaphore_;
};

// A robust mutex that is never unlocked: the kernel marks it when its holder exits or execs.
class Lifeline {
 public:
  void hold() {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&mutex_, &attributes);
    pthread_mutex_lock(&mutex_);
  }
  void release() { pthread_mutex_unlock(&mutex_); }

  // Waits at most so long for the holder to go.
  bool held(std::chrono::nanoseconds patience = {}) {
    const timespec deadline = time_after(patience);
    const int status = pthread_mutex_timedlock(&mutex_, &deadline);
    if (status == EOWNERDEAD) pthread_mutex_consistent(&mutex_);
    if (status == EOWNERDEAD || status == 0) release();
    return status == ETIMEDOUT;
  }

 private:
  pthread_mutex_t mutex_;
};

enum class Task : std::uint32_t { record, measure };

struct PinnedSetting {
  FixedText<32> name;
  std::uint64_t value;
};

// Cycles, instructions and last-level misses, as perf_event_open names them.
inline constexpr std::size_t counter_count = 3;
struct CounterEvent {
  std::uint32_t type;
  std::uint64_t config;
};
using CounterValues = std::array<std::uint64_t, counter_count>;

struct Session {
  Lifeline host;
  std::atomic<pid_t> command;  // zero until gcsim has heard that it has started
  Task task;
  WindowTimes window;
  std::array<PinnedSetting, 48> pinned;  // unused ones have no name
  FixedText<1024> flags;                 // to follow the program's own, with spaces between
  std::array<CounterEvent, counter_count> counters;
  FixedText<4096> names;  // of the executables to watch, each between slashes; empty: all
  std::array<std::atomic<bool>, 4096> is_matched;  // at the place in `names` where each begins
  std::uint32_t channels;
  std::atomic<std::uint32_t> claims;    // of channels. A fork's is claimed by its parent
  std::atomic<std::uint32_t> programs;  // those that were not for a fork
  Bell arrival;                         // a channel has opened
  std::atomic<bool> refused;
  FixedText<512> refusal;  // why the first unsuitable process was passed over

  [[nodiscard]] std::span<const PinnedSetting> pins() const {
    return {pinned.begin(),
            std::ranges::find(pinned, "", [](const PinnedSetting& it) { return it.name.view(); })};
  }
};

struct PhaseTotals {
  FixedText<max_phase_name_size> name;
  Sample totals;
};

// A guest keeps the main figures up to date as it goes, in case it is killed.
struct Farewell {
  enum class Reason : std::uint32_t { none, exit, window, failure };
  std::atomic<Reason> reason;
  FixedText<512> failure;
  Sample totals;  // in a recording, up to the last epoch that was sent
  std::uint64_t domain_count;
  std::array<Sample, 128> domains;  // the last stands for all later ones

  // Of a recording.
  std::uint64_t unsent_words;
  double mutator_seconds;
  std::uint64_t heap_bytes;
  std::uint64_t other_memory_bytes;
  std::uint64_t file_memory_bytes;
  Unwritten unwritten;
  SelfTuning self_tuning;
  Steering steering;
  std::array<double, 65> pace;  // all zero if it was not taken
  FixedText<512> options;
  FixedText<256> notice;  // for whoever runs the program. It is not about the trace
  bool threads_interleave;

  // Of a measurement.
  Bytes kernel_peak;  // of resident memory
  Resident resident;  // at the exit
  std::int64_t timed_minor_collections;
  bool lost_stretches;
  CounterValues counters;
  CounterValues collector_counters;
  int counter_error;
  std::size_t phase_count;
  std::array<PhaseTotals, max_phases> phases;

  // For what only one runtime tells, as a plain struct of its own that starts as zeros.
  alignas(8) mutable std::array<std::byte, 256> own_bytes;
  template <class Own>
  [[nodiscard]] Own& own() const {
    static_assert(std::is_trivial_v<Own> && sizeof(Own) <= sizeof own_bytes && alignof(Own) <= 8);
    return *reinterpret_cast<Own*>(own_bytes.data());
  }

  // What holds for a fork as for its parent, which may be writing the rest.
  void inherit(const Farewell& parent) {
    other_memory_bytes = parent.other_memory_bytes;
    file_memory_bytes = parent.file_memory_bytes;
    self_tuning = parent.self_tuning;
    options = parent.options;
    own_bytes = parent.own_bytes;
  }

  Sample& of_domain(std::uint64_t id) {
    domain_count = std::max(domain_count, id + 1);
    return domains[std::min(id, domains.size() - 1)];
  }
  [[nodiscard]] std::span<const Sample> several_domains() const {
    return std::span(domains).first(domain_count < 2 ? 0 : std::min(domain_count, domains.size()));
  }
};

// The heap of a plain run, at the point where the guest asked.
struct PlainHeap {
  bool known;
  std::uint64_t minor_collections, major_collections, compactions;
  std::uint64_t markings_begun, markings_ended;
  std::uint64_t promoted_words, heap_words, peak_heap_words, free_words;
};

// One question at a time.
struct Dialogue {
  bool wanted;  // set before the greeting
  Bell asked;
  Bell answered;
  PlainHeap answer;
};

struct Channel {
  static constexpr std::size_t ring_size = 1 << 22;

  Lifeline guest;
  std::uint32_t index;
  bool is_fork;
  std::uint32_t parent;   // the index of a fork's
  std::uint32_t program;  // counts from zero, if it is no fork
  pid_t process;
  FixedText<256> executable;  // its file name
  Nanoseconds started;        // on the wall clock
  Nanoseconds cpu_time;       // by its exit
  Nanoseconds exited;         // zero unless it did
  std::atomic<bool> open;
  std::atomic<bool> needs_reader;  // it has asked a question, or forked
  std::atomic<bool> abandoned;     // the host has stopped reading
  WindowProgress window;
  Farewell farewell;
  int exit_status;  // set after the farewell
  std::atomic<bool> has_exit_status;
  Dialogue dialogue;
  CollectorClock collector_clock;
  alignas(64) std::atomic<std::uint64_t> written;
  alignas(64) std::atomic<std::uint64_t> consumed;
  alignas(64) std::array<char, ring_size> ring;
};

// Offsets in the shared file are aligned for any page size.
constexpr std::size_t aligned_for_mapping(std::size_t size) { return (size + 0xffff) & ~0xffffUL; }
constexpr std::size_t channel_offset(std::size_t index) {
  return aligned_for_mapping(sizeof(Session)) + index * aligned_for_mapping(sizeof(Channel));
}

}  // namespace gcsim::record
