#include "runtimes/hotspot/guest/attach/agent.hpp"

#include <jvmti.h>

#include <atomic>

#include "runtimes/hotspot/guest/attach/watch.hpp"
#include "runtimes/hotspot/guest/record/call_stacks.hpp"
#include "runtimes/hotspot/guest/record/shown_memory.hpp"

namespace gcsim::record::hotspot {
namespace {

void check(jvmtiError error) {
  if (error != JVMTI_ERROR_NONE) throw Failure("JVMTI error " + std::to_string(error));
}

// Never destroyed: daemon threads run on while the process exits.
Watch* agent = nullptr;
jfieldID native_thread_field = nullptr;
jobject stack_chunk_class = nullptr;

Pointer native_thread(JNIEnv* jni, jthread thread) {
  return jni->GetLongField(thread, native_thread_field);
}

void JNICALL on_thread_start(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
  const Pointer native = native_thread(jni, thread);
  if (native != 0) (*agent)([&](Watch& it) { it.threads().started(native); });
}

void JNICALL on_thread_end(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
  const Pointer native = native_thread(jni, thread);
  (*agent)([&](Watch& it) { it.threads().ended(native); });
}

// JDK 25 reports a collection for metaspace twice, one inside the other.
int pause_depth = 0;

void JNICALL on_pause_start(jvmtiEnv* /*jvmti*/) {
  if (pause_depth++ == 0) agent->pause_begins();
}

void JNICALL on_pause_end(jvmtiEnv* /*jvmti*/) {
  if (pause_depth > 0 && --pause_depth == 0) agent->pause_ends();
}

constexpr SamplingRate sampling_rate{Bytes{16 << 10}, Bytes{256 << 10}, 4096};
// Until a window opens, samples only tell the time.
constexpr Bytes waiting_gap{1 << 20};
std::atomic<Bytes> sampling_gap;

void set_sampling_gap(jvmtiEnv* jvmti, Bytes gap) {
  if (sampling_gap.exchange(gap) != gap)
    jvmti->SetHeapSamplingInterval(static_cast<jint>(gap.count));
}

// The log then knows all its places. Returns whether one is in the program's own code.
bool learn_places(jvmtiEnv* jvmti, std::span<const SampleLog::Place> stack) {
  const auto log = [](Watch& it) -> SampleLog& { return it.recorder().builder().samples(); };
  std::vector<SampleLog::Place> unknown;
  (*agent)([&](Watch& it) {
    std::ranges::copy_if(stack, std::back_inserter(unknown),
                         [&](SampleLog::Place place) { return !log(it).knows(place); });
  });
  for (const SampleLog::Place place : unknown) {
    std::vector<SourceFrame> frames = frames_at(jvmti, place);
    (*agent)([&](Watch& it) { log(it).learn(place, std::move(frames)); });
  }
  bool reaches = true;
  (*agent)([&](Watch& it) { reaches = log(it).reaches_own_code(stack); });
  return reaches;
}

void take_sample(jvmtiEnv* jvmti, JNIEnv* jni, jobject object, jclass type, Bytes size) {
  constexpr int usual_depth = 16, most_depth = 256;
  std::vector<SampleLog::Place> stack = call_stack(jvmti, usual_depth);
  if (!learn_places(jvmti, stack) && stack.size() == usual_depth)
    learn_places(jvmti, stack = call_stack(jvmti, most_depth));
  const auto allocated = frame_of_type(jvmti, type);
  stack.insert(stack.begin(), allocated.first);
  const auto handle = reinterpret_cast<Pointer>(jni->NewWeakGlobalRef(object));
  if (handle == 0) return jni->ExceptionClear();
  std::vector<Pointer> spent{handle};
  Bytes gap = sampling_rate.most_gap;
  (*agent)([&](Watch& it) {
    EpochBuilder& builder = it.recorder().builder();
    if (!builder.samples().knows(allocated.first))
      builder.samples().learn(allocated.first, {allocated.second});
    builder.samples().add(handle, size, sampling_gap, stack);
    spent = builder.take_spent_handles();
    gap = sampling_rate.gap_after(builder.sent());
  });
  for (const Pointer it : spent) jni->DeleteWeakGlobalRef(reinterpret_cast<jweak>(it));
  set_sampling_gap(jvmti, gap);
}

// No recording heap has room for this array. So the JVM raises the error, and first acts on flags
// such as HeapDumpOnOutOfMemoryError. Left pending, it fails the allocation that was sampled.
void run_out_of_memory(JNIEnv* jni) { jni->NewLongArray(1 << 30); }

// Only a thread of the program can ask for a collection, and this is where gcsim gets hold of one.
void JNICALL on_allocation(jvmtiEnv* jvmti, JNIEnv* jni, jthread /*thread*/, jobject object,
                           jclass type, jlong size) {
  try {
    if (agent->takes_samples())
      take_sample(jvmti, jni, object, type, Bytes{static_cast<std::uint64_t>(size)});
  } catch (const std::bad_alloc&) {
    (*agent)([](Watch&) { throw Failure("there was no memory for a sample"); });
  }
  if (agent->steer())
    jvmti->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr);
  // The JVM reports a virtual thread's stack once it has parked, and expects no error then.
  if (jni->IsSameObject(type, stack_chunk_class) == JNI_FALSE &&
      agent->passes_limit(Bytes{static_cast<std::uint64_t>(size)}))
    run_out_of_memory(jni);
}

void JNICALL on_bind(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/, jthread /*thread*/, jmethodID /*method*/,
                     void* function, void** bound) {
  *bound = memory_native_for(function);
}

void JNICALL on_death(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/) {
  (*agent)([](Watch& it) { it.stop(); });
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
  stack_chunk_class = jni->NewGlobalRef(chunk);
  return reinterpret_cast<std::size_t>(size) >> 2;
}

// Only one agent can sample allocation, so the user's own have had their turn by now.
void start_sampling(jvmtiEnv* jvmti) {
  jvmtiCapabilities sampling{};
  sampling.can_generate_sampled_object_alloc_events = 1;
  sampling.can_get_source_file_name = sampling.can_get_line_numbers = 1;
  if (jvmti->AddCapabilities(&sampling) != JVMTI_ERROR_NONE) {
    return (*agent)(
        [](Watch&) { throw Failure("another agent samples allocation. Leave it out"); });
  }
  set_sampling_gap(jvmti, agent->takes_samples() ? sampling_rate.least_gap : waiting_gap);
  for (const jvmtiEvent event : {JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, JVMTI_EVENT_NATIVE_METHOD_BIND})
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
}

void JNICALL on_init(jvmtiEnv* jvmti, JNIEnv* jni, jthread /*thread*/) {
  (*agent)([&](Watch& it) {
    find_threads(jvmti, jni, it.threads());
    it.start(it.records() ? chunk_size_field(jni) : 0);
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
  (*agent)([&](Watch& it) {
    it.configure_jvm([jvmti = subscribe(vm)] { jvmti->ForceGarbageCollection(); });
  });
}

}  // namespace

void brief_agent(Briefing briefing) { agent = new Watch(std::move(briefing)); }

}  // namespace gcsim::record::hotspot

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad_gcsim(JavaVM* vm, char* /*options*/,
                                                     void* /*reserved*/) {
  gcsim::record::hotspot::on_load(vm);
  return JNI_OK;
}
