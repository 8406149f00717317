// Where a JVM keeps what measuring reads. None of these names has changed since JDK 17. Making a
// Layout fails on a JVM that lacks any of them.
#pragma once

#include "runtimes/hotspot/guest/vm/vm_structs.hpp"

namespace gcsim::record::hotspot {

// A Pointer is the address of a static field, and an Offset is within an object of HotSpot's.
struct Layout {
  using Offset = std::size_t;

  explicit Layout(const VmStructs& structs) : vm(structs) {}

  VmStructs vm;
  int version = load<int>(vm.address("Abstract_VM_Version", "_vm_major_version"));

  Pointer arguments = vm.address("Arguments", "_jvm_args_array");
  Pointer argument_count = vm.address("Arguments", "_num_jvm_args");

  Pointer flags = vm.address("JVMFlag", "flags");
  Pointer flag_count = vm.address("JVMFlag", "numFlags");
  std::size_t flag_size = vm.size("JVMFlag");
  Offset flag_name = vm.offset("JVMFlag", "_name");
  Offset flag_type = vm.offset("JVMFlag", "_type");
  Offset flag_value = vm.offset("JVMFlag", "_addr");
  Offset flag_attributes = vm.offset("JVMFlag", "_flags");
  int origin_mask = vm.constant("JVMFlag::VALUE_ORIGIN_MASK");
  int command_line_origin = vm.constant("JVMFlagOrigin::COMMAND_LINE");
  int last_user_origin = vm.constant("JVMFlagOrigin::CONFIG_FILE");
  int set_on_command_line = vm.constant("JVMFlag::WAS_SET_ON_COMMAND_LINE");

  Pointer counters = vm.address("PerfMemory", "_prologue");
  Offset first_counter = vm.offset("PerfDataPrologue", "entry_offset");
  Offset counter_count = vm.offset("PerfDataPrologue", "num_entries");
  Offset counter_size = vm.offset("PerfDataEntry", "entry_length");
  Offset counter_name = vm.offset("PerfDataEntry", "name_offset");
  Offset counter_value = vm.offset("PerfDataEntry", "data_offset");

  Pointer heap = vm.address("Universe", "_collectedHeap");
  Offset total_collections = vm.offset("CollectedHeap", "_total_collections");

  Pointer thread_list = vm.address("ThreadsSMRSupport", "_java_thread_list");
  Offset thread_count = vm.offset("ThreadsList", "_length");
  Offset threads = vm.offset("ThreadsList", "_threads");
  Offset collector_data = vm.size("ThreadShadow");  // Thread::_gc_data, in JDK 17 only
  Offset allocated_bytes = vm.offset("Thread", "_allocated_bytes");
  Offset tlab_start = vm.offset("Thread", "_tlab") + vm.offset("ThreadLocalAllocBuffer", "_start");
  Offset tlab_top = vm.offset("Thread", "_tlab") + vm.offset("ThreadLocalAllocBuffer", "_top");
};

}  // namespace gcsim::record::hotspot
