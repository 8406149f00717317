// A virtual machine's host may take back memory that has lain free for some seconds. A page fault
// on it then costs eight times as much. An ordinary run gets the pages that the last one freed, but
// runs that are alive together reach beyond those, and the largest would pay most.
#pragma once

#include <optional>

#include "traces/units.hpp"

namespace gcsim::record {

class WarmMemory {
 public:
  // Touches and frees the pages that the kernel will hand out next, if enough have gone since.
  void top_up();

 private:
  std::optional<Bytes> free_then_;
};

}  // namespace gcsim::record
