#include "runtimes/hotspot/guest/record/shown_memory.hpp"

#include <jni.h>

#include "traces/record/guest/redirect.hpp"

namespace gcsim::record::hotspot {
namespace {

// Never destroyed: daemon threads run on while the process exits.
std::function<ShownHeap(bool)>* reader = nullptr;

jlong as_long(Bytes size) { return static_cast<jlong>(size.count); }

MemoryUsage whole_heap(bool asks_for_use) {
  const auto [heap, allocated] = (*reader)(asks_for_use);
  return heap.whole(allocated);
}

jlong max_memory() { return as_long(whole_heap(false).most); }
jlong total_memory() { return as_long(whole_heap(true).committed); }
jlong free_memory() {
  const MemoryUsage it = whole_heap(true);
  return as_long(it.committed - it.used);
}

// An exception that JNI raises here is left for the caller, as the original's would be.
jobject to_java(JNIEnv* jni, const MemoryUsage& it) {
  jclass type = jni->FindClass("java/lang/management/MemoryUsage");
  jmethodID make = type == nullptr ? nullptr : jni->GetMethodID(type, "<init>", "(JJJJ)V");
  if (make == nullptr) return nullptr;
  return jni->NewObject(type, make, as_long(it.initial), as_long(it.used), as_long(it.committed),
                        as_long(it.most));
}

std::string name_of(JNIEnv* jni, jobject bean) {
  jfieldID field = jni->GetFieldID(jni->GetObjectClass(bean), "name", "Ljava/lang/String;");
  if (field == nullptr) {
    jni->ExceptionClear();
    return "";
  }
  auto* name = static_cast<jstring>(jni->GetObjectField(bean, field));
  std::string text(jni->GetStringUTFLength(name), '\0');
  jni->GetStringUTFRegion(name, 0, jni->GetStringLength(name), text.data());
  return text;
}

jobject memory_usage(JNIEnv* jni, jobject bean, jboolean of_heap) {
  if (of_heap == JNI_FALSE) return original<&memory_usage>(jni, bean, of_heap);
  return to_java(jni, whole_heap(true));
}

jobject pool_usage(JNIEnv* jni, jobject bean) {
  const std::string name = name_of(jni, bean);
  const auto [heap, allocated] = (*reader)(name == "Tenured Gen");
  if (name == "Eden Space") return to_java(jni, heap.eden(allocated));
  if (name == "Survivor Space") return to_java(jni, heap.survivor());
  if (name == "Tenured Gen") return to_java(jni, heap.old());
  return original<&pool_usage>(jni, bean);
}

jlong collection_count(JNIEnv* jni, jobject bean) {
  const bool young = name_of(jni, bean) == "Copy";
  const UserHeap heap = (*reader)(false).heap;
  return static_cast<jlong>(young ? heap.young_collections() : heap.full_collections());
}

template <auto Wrapper>
void* standing_in_for(void* function) {
  original<Wrapper> = reinterpret_cast<decltype(Wrapper)>(function);
  return reinterpret_cast<void*>(Wrapper);
}

}  // namespace

void show_memory(std::function<ShownHeap(bool)> read) {
  reader = new std::function(std::move(read));
  wrap<&max_memory>("JVM_MaxMemory");
  wrap<&total_memory>("JVM_TotalMemory");
  wrap<&free_memory>("JVM_FreeMemory");
}

void* memory_native_for(void* function) {
  Dl_info info{};
  if (reader == nullptr || dladdr(function, &info) == 0 || info.dli_sname == nullptr)
    return function;
  const std::string_view name = info.dli_sname;
  if (name == "Java_sun_management_MemoryImpl_getMemoryUsage0")
    return standing_in_for<&memory_usage>(function);
  if (name == "Java_sun_management_MemoryPoolImpl_getUsage0")
    return standing_in_for<&pool_usage>(function);
  if (name == "Java_sun_management_GarbageCollectorImpl_getCollectionCount")
    return standing_in_for<&collection_count>(function);
  return function;
}

}  // namespace gcsim::record::hotspot
