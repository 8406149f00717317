// Where OpenJDK 17 keeps all that gcsim reads. Making a Layout fails on a JVM that lacks any of it.
#pragma once

#include "runtimes/hotspot/guest/vm_structs.hpp"

namespace gcsim::record::hotspot {

inline constexpr int known_version = 17;

// A Pointer is the address of a static field, and an Offset is within an object of HotSpot's.
struct Layout {
  using Offset = std::size_t;

  explicit Layout(const VmStructs& structs) : vm(structs) {}

  VmStructs vm;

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
  int set_on_command_line = vm.constant("JVMFlag::WAS_SET_ON_COMMAND_LINE");

  Pointer counters = vm.address("PerfMemory", "_prologue");
  Offset first_counter = vm.offset("PerfDataPrologue", "entry_offset");
  Offset counter_count = vm.offset("PerfDataPrologue", "num_entries");
  Offset counter_size = vm.offset("PerfDataEntry", "entry_length");
  Offset counter_name = vm.offset("PerfDataEntry", "name_offset");
  Offset counter_value = vm.offset("PerfDataEntry", "data_offset");

  Pointer heap = vm.address("Universe", "_collectedHeap");
  Offset total_collections = vm.offset("CollectedHeap", "_total_collections");
  Offset young_generation = vm.offset("GenCollectedHeap", "_young_gen");
  Offset old_generation = vm.offset("GenCollectedHeap", "_old_gen");
  Offset generation_region = vm.offset("Generation", "_reserved");
  Offset invocations =
      vm.offset("Generation", "_stat_record") + vm.offset("Generation::StatRecord", "invocations");
  Offset from_space = vm.offset("DefNewGeneration", "_from_space");
  Offset old_space = vm.offset("TenuredGeneration", "_the_space");
  Offset space_bottom = vm.offset("Space", "_bottom");
  Offset space_top = vm.offset("ContiguousSpace", "_top");
  Offset card_table = vm.offset("CardGeneration", "_rs");
  Offset card_base = vm.offset("CardTable", "_byte_map_base");

  Pointer oop_base = vm.address("CompressedOops", "_narrow_oop._base");
  Pointer oop_shift = vm.address("CompressedOops", "_narrow_oop._shift");
  Pointer klass_base = vm.address("CompressedKlassPointers", "_narrow_klass._base");
  Pointer klass_shift = vm.address("CompressedKlassPointers", "_narrow_klass._shift");
  Offset klass = vm.offset("oopDesc", "_metadata._klass");
  Offset klass_name = vm.offset("Klass", "_name");
  Offset symbol_length = vm.offset("Symbol", "_length");
  Offset symbol_text = vm.offset("Symbol", "_body");
  Offset layout_helper = vm.offset("Klass", "_layout_helper");
  Offset vtable_words = vm.offset("Klass", "_vtable_len");
  Offset itable_words = vm.offset("InstanceKlass", "_itable_len");
  Offset oop_map_count = vm.offset("InstanceKlass", "_nonstatic_oop_map_size");
  Offset reference_type = vm.offset("InstanceKlass", "_reference_type");
  Offset vtable = vm.size("InstanceKlass");
  Pointer mirror_klass =
      vm.address("vmClasses", "_klasses[static_cast<int>(vmClassID::Class_klass_knum)]");
  Pointer mirror_words = vm.address("java_lang_Class", "_oop_size_offset");
  Pointer mirror_statics = vm.address("java_lang_Class", "_static_oop_field_count_offset");

  Pointer thread_list = vm.address("ThreadsSMRSupport", "_java_thread_list");
  Offset thread_count = vm.offset("ThreadsList", "_length");
  Offset threads = vm.offset("ThreadsList", "_threads");
  Offset thread_object = vm.offset("JavaThread", "_threadObj");
  Offset last_java_sp =
      vm.offset("JavaThread", "_anchor") + vm.offset("JavaFrameAnchor", "_last_Java_sp");
  Offset stack_base = vm.offset("JavaThread", "_stack_base");
  Offset vm_result = vm.offset("JavaThread", "_vm_result");
  Offset unwinding_exception = vm.offset("JavaThread", "_exception_oop");
  Offset pending_exception = vm.offset("ThreadShadow", "_pending_exception");
  Offset collector_data = vm.size("ThreadShadow");  // Thread::_gc_data, its first own field
  Offset local_handles = vm.offset("Thread", "_active_handles");
  Offset handles = vm.offset("JNIHandleBlock", "_handles");
  Offset handle_count = vm.offset("JNIHandleBlock", "_top");
  Offset next_handles = vm.offset("JNIHandleBlock", "_next");
  int handles_per_block = vm.constant("JNIHandleBlock::block_size_in_oops");
  Offset allocated_bytes = vm.offset("Thread", "_allocated_bytes");
  Offset tlab_start = vm.offset("Thread", "_tlab") + vm.offset("ThreadLocalAllocBuffer", "_start");
  Offset tlab_top = vm.offset("Thread", "_tlab") + vm.offset("ThreadLocalAllocBuffer", "_top");
};

}  // namespace gcsim::record::hotspot
