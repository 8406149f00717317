// The JVM's -XX flags. An agent is loaded after they are parsed and before the heap is made, so it
// sees the user's values, wherever they came from, and can still replace them.
#pragma once

#include <vector>

#include "runtimes/hotspot/guest/vm/layout.hpp"

namespace gcsim::record::hotspot {

class Flags {
 public:
  explicit Flags(const Layout& layout) : layout_(layout) {}

  [[nodiscard]] bool has(std::string_view name) const { return find(name) != 0; }
  // Of a boolean or integer flag. Any other is zero, and so is one that this JVM lacks.
  [[nodiscard]] std::uint64_t get(std::string_view name) const;
  // By the user, not by default or by ergonomics.
  [[nodiscard]] bool is_chosen(std::string_view name) const;

  [[nodiscard]] std::vector<std::string_view> all_chosen() const;
  [[nodiscard]] int jdk() const { return layout_.version; }

  // As if it had been given on the command line.
  void set(std::string_view name, std::uint64_t value) const;
  // As if it had not been given. The value stays, as a default.
  void unset(std::string_view name) const;

 private:
  [[nodiscard]] Pointer find(std::string_view name) const;
  [[nodiscard]] Pointer require(std::string_view name) const;
  [[nodiscard]] bool is_chosen(Pointer flag) const;
  [[nodiscard]] std::size_t width(Pointer flag) const;

  const Layout& layout_;
};

}  // namespace gcsim::record::hotspot
