#include "runtimes/hotspot/guest/runtime_memory.hpp"

#include <jni.h>

#include "traces/record/guest/redirect.hpp"

namespace gcsim::record::hotspot {
namespace {

Bytes imitated;

jlong max_memory() { return static_cast<jlong>(imitated.count); }
jlong total_memory() { return max_memory(); }

jlong free_memory() {
  const auto free = static_cast<double>(original<&free_memory>());
  const auto total = static_cast<double>(original<&total_memory>());
  return static_cast<jlong>(imitated.real() * std::min(1.0, free / total));
}

}  // namespace

void imitate_runtime_memory(Bytes size) {
  imitated = size;
  wrap<&max_memory>("JVM_MaxMemory");
  wrap<&total_memory>("JVM_TotalMemory");
  wrap<&free_memory>("JVM_FreeMemory");
}

}  // namespace gcsim::record::hotspot
