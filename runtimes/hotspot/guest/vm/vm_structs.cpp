#include "runtimes/hotspot/guest/vm/vm_structs.hpp"

#include <dlfcn.h>

#include <string>

#include "traces/record/guest/guest.hpp"

namespace gcsim::record::hotspot {
namespace {

// A table ends with an entry that has no name.
template <class Accept>
Pointer find_entry(Pointer table, std::size_t stride, std::size_t name_offset,
                   std::string_view name, Accept accept) {
  for (Pointer at = table; load(at + name_offset) != 0; at += stride) {
    if (load<const char*>(at + name_offset) == name && accept(at)) return at;
  }
  return 0;
}

bool any_entry(Pointer /*entry*/) { return true; }

Pointer found(Pointer entry, std::string_view name) {
  if (entry == 0) throw Failure("it does not describe " + std::string(name));
  return entry;
}

}  // namespace

Pointer VmStructs::exported(const char* name) const {
  return load(found(reinterpret_cast<Pointer>(dlsym(library_, name)), name));
}

Pointer VmStructs::entry(std::string_view type, std::string_view field) const {
  const std::size_t field_name = exported("gHotSpotVMStructEntryFieldNameOffset");
  return found(
      find_entry(exported("gHotSpotVMStructs"), exported("gHotSpotVMStructEntryArrayStride"),
                 exported("gHotSpotVMStructEntryTypeNameOffset"), type,
                 [&](Pointer at) { return load<const char*>(at + field_name) == field; }),
      std::string(type) + "::" + std::string(field));
}

std::size_t VmStructs::offset(std::string_view type, std::string_view field) const {
  return load(entry(type, field) + exported("gHotSpotVMStructEntryOffsetOffset"));
}

Pointer VmStructs::address(std::string_view type, std::string_view field) const {
  return load(entry(type, field) + exported("gHotSpotVMStructEntryAddressOffset"));
}

std::size_t VmStructs::size(std::string_view type) const {
  const Pointer at =
      find_entry(exported("gHotSpotVMTypes"), exported("gHotSpotVMTypeEntryArrayStride"),
                 exported("gHotSpotVMTypeEntryTypeNameOffset"), type, any_entry);
  return load(found(at, type) + exported("gHotSpotVMTypeEntrySizeOffset"));
}

int VmStructs::constant(std::string_view name) const {
  const Pointer at = find_entry(exported("gHotSpotVMIntConstants"),
                                exported("gHotSpotVMIntConstantEntryArrayStride"),
                                exported("gHotSpotVMIntConstantEntryNameOffset"), name, any_entry);
  return load<int>(found(at, name) + exported("gHotSpotVMIntConstantEntryValueOffset"));
}

}  // namespace gcsim::record::hotspot
