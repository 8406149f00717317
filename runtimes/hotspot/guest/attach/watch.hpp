// What gcsim does in one JVM, from its start to its end. The agent calls it from the JVM's events.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "runtimes/hotspot/guest/attach/agent.hpp"
#include "runtimes/hotspot/guest/record/heap_limit.hpp"
#include "runtimes/hotspot/guest/record/recorder.hpp"
#include "runtimes/hotspot/guest/record/shown_memory.hpp"
#include "traces/record/guest/guarded.hpp"

namespace gcsim::record::hotspot {

class Watch {
 public:
  using Collect = std::function<void()>;  // asks the JVM for a full collection

  explicit Watch(Briefing briefing);

  // A thread that waits here is in native code, so it does not hold up a safepoint. One that is
  // inside must make no JNI call while pauses are reported: it could stop there for one.
  template <class Action>
  void operator()(Action action) {
    const std::scoped_lock lock(mutex_);
    if (guarded_.part == nullptr) return;
    guarded_.keeping_errno(action);
    if (guarded_.part != nullptr || !room_) return;
    room_->release();
    if (stage_ != Stage::whole_run) stage_ = Stage::closing;
  }

  // These are for such an action.
  void configure_jvm(Collect collect);
  void start(std::size_t chunk_size_field);
  void stop();
  Threads& threads() { return threads_; }
  Recorder& recorder() { return *recorder_; }

  // The rest take the lock themselves.
  void pause_begins();
  void pause_ends();

  [[nodiscard]] bool records() const { return briefing_.guest.session().task == Task::record; }
  [[nodiscard]] bool takes_samples() const {
    return stage_ == Stage::whole_run || stage_ == Stage::open;
  }
  // On a thread of the program, which alone can ask for a collection. Returns whether there is
  // nothing more to do for good.
  bool steer();
  // Likewise: whether the user's own heap had no room for an object that was just allocated.
  bool passes_limit(Bytes size);

 private:
  enum class Stage : std::uint8_t { whole_run, waiting, opening, open, closing, shrinking, closed };

  bool advance(Stage from, Stage to) { return stage_.compare_exchange_strong(from, to); }
  void make_recorder();
  void collect_unrecorded();
  void open_window();
  void hand_back_heap();
  ShownHeap shown_heap(bool asks_for_use);

  Briefing briefing_;
  const Layout& layout_ = briefing_.layout;
  Flags flags_{layout_};
  Threads threads_{layout_};
  Collect collect_;
  std::size_t chunk_size_field_ = 0;
  std::vector<Event> settings_;
  std::optional<RecordingHeap> room_;
  std::optional<UserHeap> user_heap_;
  std::optional<SerialHeap> heap_;
  std::unique_ptr<HeapLimit> limit_;  // null where the JVM keeps to it by itself
  std::atomic<Stage> stage_ = Stage::whole_run;
  Watcher* watcher_ = nullptr;
  std::unique_ptr<Recorder> recorder_;  // the same, if it is one
  Guarded<Watch> guarded_;
  std::mutex mutex_;
};

}  // namespace gcsim::record::hotspot
