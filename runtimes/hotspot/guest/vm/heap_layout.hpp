// Where JDK 17, 21 and 25 keep what recording reads: Serial's heap, classes, and threads' roots.
#pragma once

#include <vector>

#include "runtimes/hotspot/guest/vm/layout.hpp"

namespace gcsim::record::hotspot {

// Others may have the same names and mean something else by them.
constexpr bool has_known_heap(int version) {
  return version == 17 || version == 21 || version == 25;
}

// Of compiled code, and of the frames in a stack.
struct CodeLayout {
  using Offset = std::size_t;

  CodeLayout(const VmStructs& structs, int jdk) : vm(structs), version(jdk) {}

  VmStructs vm;
  int version;

  Pointer heaps = vm.address("CodeCache", "_heaps");
  Offset array_length = vm.offset("GrowableArrayBase", "_len");
  Offset array_data = vm.offset("GrowableArray<int>", "_data");
  Offset heap_memory = vm.offset("CodeHeap", "_memory");
  Offset segment_map = vm.offset("CodeHeap", "_segmap");
  Offset segment_shift = vm.offset("CodeHeap", "_log2_segment_size");
  Offset space_low = vm.offset("VirtualSpace", "_low");
  Offset space_high = vm.offset("VirtualSpace", "_high");
  std::size_t block_header = vm.size("HeapBlock");

  Offset blob_name = vm.offset("CodeBlob", "_name");
  Offset blob_code = vm.offset("CodeBlob", version >= 25 ? "_code_offset" : "_code_begin");
  Offset frame_words = vm.offset("CodeBlob", "_frame_size");
  Offset blob_maps = vm.offset("CodeBlob", "_oop_maps");
  std::size_t maps_header = vm.size("ImmutableOopMapSet");
  std::size_t map_header = vm.size("ImmutableOopMap");
  Pointer first_stack_slot = vm.address("VMRegImpl", "stack0");

  Pointer interpreter = vm.address("AbstractInterpreter", "_code");
  Offset interpreter_start = vm.offset("StubQueue", "_stub_buffer");
  Offset interpreter_size = vm.offset("StubQueue", "_buffer_limit");
  int caller_sp = vm.constant("frame::interpreter_frame_sender_sp_offset");

  Pointer return_to_vm = vm.address("StubRoutines", "_call_stub_return_address");
  int call_from_vm = vm.constant("frame::entry_frame_call_wrapper_offset");
  Offset call_anchor = vm.offset("JavaCallWrapper", "_anchor");
  Offset thread_anchor = vm.offset("JavaThread", "_anchor");
  Offset anchor_sp = vm.offset("JavaFrameAnchor", "_last_Java_sp");
  Offset anchor_fp = vm.offset("JavaFrameAnchor", "_last_Java_fp");
  Offset anchor_pc = vm.offset("JavaFrameAnchor", "_last_Java_pc");
};

struct HeapLayout : Layout {
  using Layout::Layout;

  [[nodiscard]] const char* since(int first, const char* name, const char* earlier) const {
    return version >= first ? name : earlier;
  }

  Offset young_generation = vm.offset(since(25, "SerialHeap", "GenCollectedHeap"), "_young_gen");
  Offset old_generation = vm.offset(since(25, "SerialHeap", "GenCollectedHeap"), "_old_gen");
  Offset generation_region = vm.offset("Generation", "_reserved");
  Offset from_space = vm.offset("DefNewGeneration", "_from_space");
  Offset eden_space = vm.offset("DefNewGeneration", "_eden_space");
  Offset tenuring_threshold = vm.offset("DefNewGeneration", "_tenuring_threshold");
  // It is not described to debuggers, and follows the age table.
  Offset pretenure_words = vm.offset("DefNewGeneration", "_age_table") + vm.size("AgeTable");
  Pointer tlab_refills = vm.address("ThreadLocalAllocBuffer", "_target_refills");
  Offset old_space = vm.offset("TenuredGeneration", "_the_space");
  Offset space_bottom = vm.offset(since(25, "ContiguousSpace", "Space"), "_bottom");
  Offset space_end = vm.offset(since(25, "ContiguousSpace", "Space"), "_end");
  Offset space_top = vm.offset("ContiguousSpace", "_top");
  Offset card_table = vm.offset(since(21, "TenuredGeneration", "CardGeneration"), "_rs");
  Offset card_base = vm.offset("CardTable", "_byte_map_base");

  Pointer oop_base = vm.address("CompressedOops", since(25, "_base", "_narrow_oop._base"));
  Pointer oop_shift = vm.address("CompressedOops", since(25, "_shift", "_narrow_oop._shift"));
  Pointer klass_base =
      vm.address("CompressedKlassPointers", since(25, "_base", "_narrow_klass._base"));
  Pointer klass_shift =
      vm.address("CompressedKlassPointers", since(25, "_shift", "_narrow_klass._shift"));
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

  CodeLayout code{vm, version};
  Offset last_java_sp = code.thread_anchor + code.anchor_sp;
  Offset stack_base = vm.offset("JavaThread", "_stack_base");
  Offset local_handles = vm.offset(since(21, "JavaThread", "Thread"), "_active_handles");
  Offset handles = vm.offset("JNIHandleBlock", "_handles");
  Offset handle_count = vm.offset("JNIHandleBlock", "_top");
  Offset next_handles = vm.offset("JNIHandleBlock", "_next");
  int handles_per_block = vm.constant("JNIHandleBlock::block_size_in_oops");

  // A thread's own fields: those that hold a handle, and those that hold an object.
  std::vector<Offset> thread_handles =
      version < 21
          ? std::vector{vm.offset("JavaThread", "_threadObj")}
          : std::vector{vm.offset("JavaThread", "_threadObj"), vm.offset("JavaThread", "_vthread"),
                        vm.offset("JavaThread", "_scopedValueCache")};
  std::vector<Offset> thread_objects{
      vm.offset("ThreadShadow", "_pending_exception"), vm.offset("JavaThread", "_exception_oop"),
      vm.offset("JavaThread", since(25, "_exception_oop", "_vm_result"))};
};

}  // namespace gcsim::record::hotspot
