#include "runtimes/hotspot/guest/attach/watch.hpp"

#include <malloc.h>

#include "runtimes/hotspot/guest/attach/options.hpp"
#include "runtimes/hotspot/guest/measure/measurer.hpp"
#include "runtimes/hotspot/guest/record/cleaner_threads.hpp"
#include "runtimes/hotspot/guest/vm/machine.hpp"
#include "runtimes/hotspot/guest/vm/settings.hpp"

namespace gcsim::record::hotspot {

Watch::Watch(Briefing briefing) : briefing_(std::move(briefing)) {
  guarded_.guest = &briefing_.guest;
  guarded_.part = this;
}

void Watch::configure_jvm(Collect collect) {
  collect_ = std::move(collect);
  Guest& guest = briefing_.guest;
  hide_options(layout_, briefing_.added_options);
  enable_perf_counters(flags_);
  if (!records()) {
    yield_to_pinned(flags_, guest.session());
    settings_ = read_settings(flags_, collector_of(flags_));
    return;
  }
  if (collector_of(flags_) != Gc::serial) throw Failure("recording needs the Serial collector");
  const Gc own = briefing_.collector.value_or(default_collector(flags_));
  settings_ = read_all_settings(flags_, own, briefing_.deduplicates);
  auto& options = guest.channel().farewell.options;
  options.assign(std::string(options.view()) + flags_to_allow_for(flags_, own));
  user_heap_.emplace(flags_, own <= Gc::parallel);
  const bool for_window = guest.session().window.wanted;
  room_.emplace(flags_, briefing_.option_text, for_window);
  if (!for_window)
    return show_memory([this](bool asks_for_use) { return shown_heap(asks_for_use); });
  stage_ = Stage::waiting;
  if (own != Gc::serial) {
    guest.channel().farewell.notice.assign(
        "a JVM cannot change its collector, so this one keeps Serial, with its own heap sizes, "
        "until it exits");
  }
}

void Watch::make_recorder() {
  recorder_ = std::make_unique<Recorder>(briefing_.guest, *briefing_.heap_layout, *room_,
                                         *user_heap_, threads_, chunk_size_field_);
  if (briefing_.deduplicates) recorder_->builder().number_strings();
  watcher_ = recorder_.get();
}

void Watch::start(std::size_t chunk_size_field) {
  Guest& guest = briefing_.guest;
  chunk_size_field_ = chunk_size_field;
  if (!room_) {
    watcher_ = new Measurer(guest, layout_, briefing_.heap_layout, threads_);
    const auto collector = static_cast<std::size_t>(collector_of(flags_));
    guest.greet("hotspot-" + std::string(gcsim::hotspot::collector_names.at(collector)), settings_);
    return check_pinned(flags_, guest.session());
  }
  heap_.emplace(*briefing_.heap_layout);
  // Without deduplication, a program may need more than its limit.
  if (const Bytes most = user_heap_->limit(); stage_ == Stage::whole_run &&
                                              most < Bytes{flags_.get("MaxHeapSize")} &&
                                              !briefing_.deduplicates)
    limit_ = std::make_unique<HeapLimit>(flags_, *heap_, most, room_->young_size());
  stage_ == Stage::whole_run ? make_recorder() : room_->prepare_window(*briefing_.heap_layout);
  guest.greet("hotspot-" + std::to_string(layout_.version), settings_);
}

void Watch::stop() {
  if (watcher_ != nullptr) watcher_->program_exits();
  if (watcher_ == nullptr) briefing_.guest.channel().farewell.reason = Farewell::Reason::exit;
  guarded_.part = nullptr;
}

void Watch::pause_begins() {
  (*this)([&](Watch&) {
    if (watcher_ != nullptr) watcher_->pause_begins();
  });
  const std::scoped_lock lock(mutex_);
  if (stage_ >= Stage::closing) room_->restore_eden();
  if (limit_) limit_->pause_begins();
}

void Watch::pause_ends() {
  {
    const std::scoped_lock lock(mutex_);
    if (recorder_) recorder_->restore_heap();
    if (limit_) limit_->pause_ends();
  }
  (*this)([&](Watch&) {
    if (watcher_ != nullptr) watcher_->pause_ends();
    if (stage_ == Stage::opening && heap_->used_in(heap_->eden()) == Bytes{} &&
        heap_->used_in(heap_->from_space()) == Bytes{}) {
      room_->open_window();
      make_recorder();
      recorder_->open_window();
      stage_ = Stage::open;
    }
    if (stage_ == Stage::open) room_->keep_eden_small();
  });
}

// The first collection may only make room in the old generation, or be put off by JNI.
void Watch::open_window() {
  constexpr int most_tries = 8;
  (*this)([&](Watch&) {
    if (!briefing_.guest.reach_window())
      throw Failure("the program hardly allocated in the window");
    room_->widen();
  });
  for (int tries = 0; stage_ == Stage::opening && tries < most_tries; ++tries) collect_();
  (*this)([&](Watch&) {
    if (stage_ == Stage::opening) throw Failure("the live data does not fit the old generation");
  });
}

void Watch::hand_back_heap() {
  room_->shrink_at_once(true);
  collect_();
  const std::scoped_lock lock(mutex_);
  room_->shrink_at_once(false);
  if (recorder_) recorder_->restore_heap();
  recorder_.reset();
  malloc_trim(0);
}

void Watch::collect_unrecorded() {
  (*this)([&](Watch&) { recorder_->request_begins(); });
  collect_();
  (*this)([&](Watch&) { recorder_->request_ends(); });
}

bool Watch::passes_limit(Bytes size) {
  const auto ask = [&](auto question) {
    const std::scoped_lock lock(mutex_);
    return limit_ && std::invoke(question, *limit_, size);
  };
  if (!ask(&HeapLimit::needs_collection)) return false;
  collect_unrecorded();
  wait_for_cleaners();
  if (!ask(&HeapLimit::needs_last_resort)) return false;
  collect_unrecorded();
  if (!ask(&HeapLimit::must_fail)) return false;
  (*this)([](Watch&) { throw Failure("the program ran out of memory at its own -Xmx"); });
  return true;
}

bool Watch::steer() {
  Guest& guest = briefing_.guest;
  if (stage_ == Stage::waiting && guest.window_is_due() && advance(Stage::waiting, Stage::opening))
    open_window();
  bool collects = false;
  if (takes_samples()) {
    (*this)([&](Watch&) {
      if (stage_ == Stage::open && guest.window_is_over()) {
        recorder_->close_window();
        guarded_.part = nullptr;
      } else {
        collects = recorder_->takes_full_collection();
      }
    });
  }
  if (collects) {
    collect_unrecorded();
    wait_for_cleaners();
  }
  if (!advance(Stage::closing, Stage::shrinking)) return false;
  hand_back_heap();
  stage_ = Stage::closed;
  return true;
}

// Once the recording has stopped, threads may have ended unseen.
ShownHeap Watch::shown_heap(bool asks_for_use) {
  bool counts = false;
  if (asks_for_use)
    (*this)([&](Watch&) { counts = recorder_ && recorder_->takes_collection_to_count(); });
  if (counts) collect_unrecorded();
  const std::scoped_lock lock(mutex_);
  if (guarded_.part == nullptr || !recorder_) return {user_heap_.value(), {}};
  if (asks_for_use) recorder_->program_reads_heap_size();
  return {user_heap_.value(), threads_.allocated()};
}

}  // namespace gcsim::record::hotspot
