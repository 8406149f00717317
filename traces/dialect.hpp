// What a runtime knows that is needed to read a file. Files are read below the list of runtimes,
// so the list introduces itself here.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "traces/warnings.hpp"

namespace gcsim {

struct SplitCommand {
  std::vector<std::string> safe;  // begins with the executable's name
  std::vector<std::string> hidden;
};

class Dialect {
 public:
  virtual ~Dialect() = default;

  // Moves those arguments that cannot hold a secret. It sees the commands of every runtime.
  virtual void reveal_arguments(SplitCommand& /*command*/) const {}
  // Those of its own that a file may hold as text alone.
  [[nodiscard]] virtual std::span<const WarningKind> stored_warnings() const { return {}; }
};

// Set before main. In a program without the list, every argument stays hidden.
inline std::vector<const Dialect*> (*known_dialects)() = [] {
  return std::vector<const Dialect*>();
};

}  // namespace gcsim
