#include "runtimes/hotspot/guest/agent.hpp"

#include <jvmti.h>

#include <atomic>
#include <mutex>

#include "runtimes/hotspot/guest/call_stacks.hpp"
#include "runtimes/hotspot/guest/machine.hpp"
#include "runtimes/hotspot/guest/measurer.hpp"
#include "runtimes/hotspot/guest/options.hpp"
#include "runtimes/hotspot/guest/recorder.hpp"
#include "runtimes/hotspot/guest/settings.hpp"
#include "runtimes/hotspot/guest/shown_memory.hpp"
#include "traces/record/guest/guarded.hpp"

namespace gcsim::record::hotspot {
namespace {

void check(jvmtiError error) {
  if (error != JVMTI_ERROR_NONE) throw Failure("JVMTI error " + std::to_string(error));
}

class Agent {
 public:
  explicit Agent(Briefing briefing) : briefing_(std::move(briefing)) {
    guarded_.guest = &briefing_.guest;
    guarded_.part = this;
  }

  // A thread that waits here is in native code, so it does not hold up a safepoint. One that is
  // inside must make no JNI call while pauses are reported: it could stop there for one.
  template <class Action>
  void operator()(Action action) {
    const std::scoped_lock lock(mutex_);
    if (guarded_.part == nullptr) return;
    guarded_.keeping_errno(action);
    if (guarded_.part == nullptr && room_) room_->release();
  }

  void configure_jvm(jvmtiEnv* jvmti) {
    jvmti_ = jvmti;
    hide_options(layout_, briefing_.added_options);
    enable_perf_counters(flags_);
    if (!records()) {
      yield_to_pinned(flags_, briefing_.guest.session());
      settings_ = read_settings(flags_, collector_of(flags_));
      return;
    }
    if (collector_of(flags_) != Gc::serial) throw Failure("recording needs the Serial collector");
    const Gc own = briefing_.collector.value_or(default_collector(flags_));
    settings_ = read_all_settings(flags_, own);
    user_heap_.emplace(flags_, own <= Gc::parallel);
    show_memory([this](bool asks_for_use) { return shown_heap(asks_for_use); });
    room_.emplace(flags_, briefing_.option_text);
  }

  void start_watching(std::size_t chunk_size_field) {
    Guest& guest = briefing_.guest;
    if (room_) {
      watcher_ = recorder_ = new Recorder(guest, *briefing_.heap_layout, *room_, *user_heap_,
                                          threads_, chunk_size_field);
      guest.greet("hotspot-" + std::to_string(layout_.version), settings_);
    } else {
      watcher_ = new Measurer(guest, layout_, briefing_.heap_layout, threads_);
      guest.greet("hotspot-" + std::string(gcsim::hotspot::collector_names.at(
                                   static_cast<std::size_t>(collector_of(flags_)))),
                  settings_);
      check_pinned(flags_, guest.session());
    }
  }

  void stop_watching() {
    if (watcher_ != nullptr) watcher_->program_exits();
    guarded_.part = nullptr;
  }

  Threads& threads() { return threads_; }
  Watcher& watcher() { return *watcher_; }
  Recorder& recorder() { return *recorder_; }
  [[nodiscard]] bool records() const { return briefing_.guest.session().task == Task::record; }

  void restore_heap() {
    const std::scoped_lock lock(mutex_);
    if (recorder_ != nullptr) recorder_->restore_heap();
  }

 private:
  // Once the recording has stopped, threads may have ended unseen.
  ShownHeap shown_heap(bool asks_for_use) {
    bool counts = false;
    if (asks_for_use)
      (*this)(
          [&](Agent&) { counts = recorder_ != nullptr && recorder_->takes_collection_to_count(); });
    if (counts) jvmti_->ForceGarbageCollection();
    const std::scoped_lock lock(mutex_);
    if (guarded_.part == nullptr || recorder_ == nullptr) return {user_heap_.value(), {}};
    if (asks_for_use) recorder_->program_reads_heap_size();
    return {user_heap_.value(), threads_.allocated()};
  }

  Briefing briefing_;
  const Layout& layout_ = briefing_.layout;
  Flags flags_{layout_};
  Threads threads_{layout_};
  std::vector<Event> settings_;
  std::optional<RecordingHeap> room_;
  std::optional<UserHeap> user_heap_;
  jvmtiEnv* jvmti_ = nullptr;
  Watcher* watcher_ = nullptr;
  Recorder* recorder_ = nullptr;  // the same, if it is one
  Guarded<Agent> guarded_;
  std::mutex mutex_;
};

// Never destroyed: daemon threads run on while the process exits.
Agent* agent = nullptr;
jfieldID native_thread_field = nullptr;

Pointer native_thread(JNIEnv* jni, jthread thread) {
  return jni->GetLongField(thread, native_thread_field);
}

void JNICALL on_thread_start(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
  const Pointer native = native_thread(jni, thread);
  if (native != 0) (*agent)([&](Agent& it) { it.threads().started(native); });
}

void JNICALL on_thread_end(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
  const Pointer native = native_thread(jni, thread);
  (*agent)([&](Agent& it) { it.threads().ended(native); });
}

// JDK 25 reports a collection for metaspace twice, one inside the other.
int pause_depth = 0;

void JNICALL on_pause_start(jvmtiEnv* /*jvmti*/) {
  if (pause_depth++ > 0) return;
  (*agent)([](Agent& it) { it.watcher().pause_begins(); });
}

void JNICALL on_pause_end(jvmtiEnv* /*jvmti*/) {
  if (pause_depth == 0 || --pause_depth > 0) return;
  agent->restore_heap();
  (*agent)([](Agent& it) { it.watcher().pause_ends(); });
}

constexpr SamplingRate sampling_rate{Bytes{16 << 10}, Bytes{256 << 10}, 4096};
std::atomic<Bytes> sampling_gap = sampling_rate.least_gap;

// The log then knows all its places. Returns whether one is in the program's own code.
bool learn_places(jvmtiEnv* jvmti, std::span<const SampleLog::Place> stack) {
  const auto log = [](Agent& it) -> SampleLog& { return it.recorder().builder().samples(); };
  std::vector<SampleLog::Place> unknown;
  (*agent)([&](Agent& it) {
    std::ranges::copy_if(stack, std::back_inserter(unknown),
                         [&](SampleLog::Place place) { return !log(it).knows(place); });
  });
  for (const SampleLog::Place place : unknown) {
    std::vector<SourceFrame> frames = frames_at(jvmti, place);
    (*agent)([&](Agent& it) { log(it).learn(place, std::move(frames)); });
  }
  bool reaches = true;
  (*agent)([&](Agent& it) { reaches = log(it).reaches_own_code(stack); });
  return reaches;
}

void take_sample(jvmtiEnv* jvmti, JNIEnv* jni, jobject object, Bytes size) {
  constexpr int usual_depth = 16, most_depth = 256;
  std::vector<SampleLog::Place> stack = call_stack(jvmti, usual_depth);
  if (!learn_places(jvmti, stack) && stack.size() == usual_depth)
    learn_places(jvmti, stack = call_stack(jvmti, most_depth));
  const auto handle = reinterpret_cast<Pointer>(jni->NewWeakGlobalRef(object));
  if (handle == 0) return jni->ExceptionClear();
  std::vector<Pointer> spent{handle};
  Bytes gap = sampling_rate.most_gap;
  (*agent)([&](Agent& it) {
    EpochBuilder& builder = it.recorder().builder();
    builder.samples().add(handle, size, sampling_gap, stack);
    spent = builder.take_spent_handles();
    gap = sampling_rate.gap_after(builder.sent());
  });
  for (const Pointer it : spent) jni->DeleteWeakGlobalRef(reinterpret_cast<jweak>(it));
  if (sampling_gap.exchange(gap) != gap)
    jvmti->SetHeapSamplingInterval(static_cast<jint>(gap.count));
}

// Only a thread of the program can ask for a collection, and this is where gcsim gets hold of one.
void JNICALL on_allocation(jvmtiEnv* jvmti, JNIEnv* jni, jthread /*thread*/, jobject object,
                           jclass /*type*/, jlong size) {
  try {
    take_sample(jvmti, jni, object, Bytes{static_cast<std::uint64_t>(size)});
  } catch (const std::bad_alloc&) {
    (*agent)([](Agent&) { throw Failure("there was no memory for a sample"); });
  }
  bool due = false;
  (*agent)([&](Agent& it) { due = it.recorder().takes_full_collection(); });
  if (due) jvmti->ForceGarbageCollection();
}

void JNICALL on_bind(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/, jthread /*thread*/, jmethodID /*method*/,
                     void* function, void** bound) {
  *bound = memory_native_for(function);
}

void JNICALL on_death(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/) {
  (*agent)([](Agent& it) { it.stop_watching(); });
}

void enable(jvmtiEnv* jvmti, std::initializer_list<jvmtiEvent> events) {
  for (const jvmtiEvent event : events) {
    check(jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr));
  }
}

// The threads that are running already. None of them can end meanwhile, as that takes the lock.
void find_threads(jvmtiEnv* jvmti, JNIEnv* jni, Threads& known) {
  jclass thread_class = jni->FindClass("java/lang/Thread");
  if (thread_class != nullptr) native_thread_field = jni->GetFieldID(thread_class, "eetop", "J");
  if (native_thread_field == nullptr) {
    jni->ExceptionClear();
    throw Failure("java.lang.Thread has no field eetop");
  }
  enable(jvmti, {JVMTI_EVENT_THREAD_END, JVMTI_EVENT_THREAD_START});
  jint count = 0;
  jthread* threads = nullptr;
  check(jvmti->GetAllThreads(&count, &threads));
  for (jthread thread : std::span(threads, count)) {
    if (const Pointer native = native_thread(jni, thread); native != 0) known.started(native);
  }
  jvmti->Deallocate(reinterpret_cast<unsigned char*>(threads));
}

// The id of an instance field is its offset, above two bits of tags. Zero before JDK 21.
std::size_t chunk_size_field(JNIEnv* jni) {
  jclass chunk = jni->FindClass("jdk/internal/vm/StackChunk");
  jfieldID size = chunk == nullptr ? nullptr : jni->GetFieldID(chunk, "size", "I");
  jni->ExceptionClear();
  return reinterpret_cast<std::size_t>(size) >> 2;
}

// Only one agent can sample allocation, so the user's own have had their turn by now.
void start_sampling(jvmtiEnv* jvmti) {
  jvmtiCapabilities sampling{};
  sampling.can_generate_sampled_object_alloc_events = 1;
  sampling.can_get_source_file_name = sampling.can_get_line_numbers = 1;
  if (jvmti->AddCapabilities(&sampling) != JVMTI_ERROR_NONE) {
    return (*agent)(
        [](Agent&) { throw Failure("another agent samples allocation. Leave it out"); });
  }
  jvmti->SetHeapSamplingInterval(static_cast<jint>(sampling_rate.least_gap.count));
  for (const jvmtiEvent event : {JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, JVMTI_EVENT_NATIVE_METHOD_BIND})
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
}

void JNICALL on_init(jvmtiEnv* jvmti, JNIEnv* jni, jthread /*thread*/) {
  (*agent)([&](Agent& it) {
    find_threads(jvmti, jni, it.threads());
    it.start_watching(it.records() ? chunk_size_field(jni) : 0);
  });
  // The start goes first, so that no pause is seen to end without it.
  for (const jvmtiEvent event :
       {JVMTI_EVENT_GARBAGE_COLLECTION_START, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH}) {
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
  }
  if (agent->records()) start_sampling(jvmti);
}

jvmtiEnv* subscribe(JavaVM* vm) {
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK)
    throw Failure("the JVM was built without JVMTI");
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_garbage_collection_events = 1;
  capabilities.can_generate_native_method_bind_events = agent->records();
  check(jvmti->AddCapabilities(&capabilities));
  jvmtiEventCallbacks callbacks{};
  callbacks.VMInit = on_init;
  callbacks.VMDeath = on_death;
  callbacks.ThreadStart = on_thread_start;
  callbacks.ThreadEnd = on_thread_end;
  callbacks.GarbageCollectionStart = on_pause_start;
  callbacks.GarbageCollectionFinish = on_pause_end;
  callbacks.SampledObjectAlloc = on_allocation;
  callbacks.NativeMethodBind = on_bind;
  check(jvmti->SetEventCallbacks(&callbacks, sizeof callbacks));
  enable(jvmti, {JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH});
  return jvmti;
}

void on_load(JavaVM* vm) {
  if (agent == nullptr) return;
  (*agent)([&](Agent& it) { it.configure_jvm(subscribe(vm)); });
}

}  // namespace

void brief_agent(Briefing briefing) { agent = new Agent(std::move(briefing)); }

}  // namespace gcsim::record::hotspot

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad_gcsim(JavaVM* vm, char* /*options*/,
                                                     void* /*reserved*/) {
  gcsim::record::hotspot::on_load(vm);
  return JNI_OK;
}
