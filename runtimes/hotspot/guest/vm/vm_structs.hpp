// The tables in which HotSpot describes its own data structures to debuggers.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace gcsim::record::hotspot {

using Pointer = std::uintptr_t;

template <class Value = Pointer>
Value load(Pointer at) {
  Value value;
  std::memcpy(&value, reinterpret_cast<const void*>(at), sizeof value);
  return value;
}

template <class Value>
void store(Pointer at, Value value) {
  std::memcpy(reinterpret_cast<void*>(at), &value, sizeof value);
}

// They can be read before the JVM starts. Whatever is not there is a Failure.
class VmStructs {
 public:
  explicit VmStructs(void* libjvm) : library_(libjvm) {}

  [[nodiscard]] std::size_t offset(std::string_view type, std::string_view field) const;
  // Of a static field.
  [[nodiscard]] Pointer address(std::string_view type, std::string_view field) const;
  [[nodiscard]] std::size_t size(std::string_view type) const;
  [[nodiscard]] int constant(std::string_view name) const;

 private:
  [[nodiscard]] Pointer exported(const char* name) const;
  [[nodiscard]] Pointer entry(std::string_view type, std::string_view field) const;

  void* library_;
};

}  // namespace gcsim::record::hotspot
