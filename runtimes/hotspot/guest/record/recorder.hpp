// Records a Java program by ending an epoch at each of very frequent young collections.
#pragma once

#include "runtimes/hotspot/guest/record/epoch_builder.hpp"
#include "runtimes/hotspot/guest/record/recording_heap.hpp"
#include "runtimes/hotspot/guest/vm/perf_counters.hpp"
#include "runtimes/hotspot/guest/vm/threads.hpp"
#include "runtimes/hotspot/guest/vm/watcher.hpp"
#include "traces/record/guest/pace_log.hpp"
#include "traces/record/guest/steering_watch.hpp"
#include "traces/record/guest/stopwatch.hpp"

namespace gcsim::record::hotspot {

class Recorder final : public Watcher {
 public:
  Recorder(Guest& guest, const HeapLayout& layout, RecordingHeap& room, UserHeap& user,
           Threads& threads, std::size_t chunk_size_field);

  void pause_begins() override;
  void pause_ends() override;
  void program_exits() override;

  // In place of `pause_ends`, for a pause that has left all that lives in the old generation.
  void open_window();
  void close_window();

  // Before `pause_ends`, and even if the recording has stopped.
  void restore_heap() noexcept { stamps_.remove(heap_.old_top()); }
  // If so, the caller must ask the JVM for one.
  bool takes_full_collection();
  // The same, when the program asks how full its heap is. Its own collections leave the dead in
  // place, where they cannot all be told from the live.
  bool takes_collection_to_count() { return std::exchange(left_dead_, false); }
  // Around each such request. Several threads may have one under way.
  void request_begins();
  void request_ends() { --own_requests_; }
  EpochBuilder& builder() { return builder_; }
  void program_reads_heap_size() { steering_.read_heap_size(allocated()); }

 private:
  [[nodiscard]] Bytes allocated() const { return threads_.allocated() - allocated_before_; }
  [[nodiscard]] Bytes usable_size() const { return room_.usable_part(heap_.old_size()); }
  void take_times();
  void take_memory(Bytes heap);
  void finish();
  void check_room() const;
  [[nodiscard]] std::string_view cause() const;
  void send_request();
  void keep_pace(bool full, bool by_request);
  void look_for_racing_threads();

  Guest& guest_;
  RecordingHeap& room_;
  UserHeap& user_;
  Threads& threads_;
  Flags flags_;
  Objects objects_;
  SerialHeap heap_;
  EpochBuilder builder_;
  Stamps stamps_{objects_};
  SteeringWatch steering_{guest_.channel().farewell.steering};
  PerfCounter cause_;
  PerfCounter last_cause_;
  PerfCounter metaspace_size_;
  std::uint64_t metaspace_threshold_ = flags_.get("MetaspaceSize");

  Pointer from_space_ = 0;         // when the pause began
  int full_collections_ = 0;       // likewise
  int full_collections_seen_ = 0;  // by the end of the last epoch
  bool missed_boot_collection_ = heap_.old_used() > Bytes{};

  bool full_is_due_ = false;
  int own_requests_ = 0;
  bool stamped_ = false;
  bool left_dead_ = false;
  Bytes allocated_at_full_;
  Bytes peak_used_;

  Bytes window_start_;
  std::uint64_t windows_ = 0;
  std::uint64_t shared_windows_ = 0;
  std::uint64_t racing_windows_ = 0;

  // Before a window.
  bool has_window_ = false;
  Bytes allocated_before_;
  Nanoseconds cpu_time_before_ = 0;

  std::uint64_t pauses_ = 0;
  PaceLog pace_;
  Nanoseconds pause_start_ = 0;
  Nanoseconds epoch_time_ = 0;  // in collections, and in turning them into epochs
};

}  // namespace gcsim::record::hotspot
