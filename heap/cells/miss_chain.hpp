// Tells a chain from a tree. A processor overlaps the misses of siblings, but cannot ask for a line
// whose address is in the one that it is still waiting for.
#pragma once

#include "heap/meter.hpp"

namespace gcsim {

template <Meter M>
class MissChain {
 public:
  // How an object was reached. A root comes from nowhere.
  struct Link {
    std::uint32_t line = 0;
    std::uint32_t fetch = 0;  // the number of the one that brought that line
  };

  explicit MissChain(M& meter) : meter_(meter) {}

  // Meters the look at a survivor's header. One that was copied before leads nowhere.
  Link reach(Link parent, Address at, bool is_new) {
    const auto line = static_cast<std::uint32_t>(raw(at) / usual_line.count);
    const bool fetches = line != parent.line;
    if (fetches && parent.fetch == last_fetch_) {
      meter_.chase(Activity::promotion, at);
    } else {
      meter_.store(Activity::promotion, at);
    }
    return {line, fetches && is_new ? ++last_fetch_ : parent.fetch};
  }

 private:
  static constexpr Bytes usual_line{64};

  M& meter_;
  std::uint32_t last_fetch_ = 1;
};

template <Meter M>
requires(!M::sees_memory) class MissChain<M> {
 public:
  struct Link {};

  explicit MissChain(M& /*meter*/) {}
  Link reach(Link /*parent*/, Address /*at*/, bool /*is_new*/) { return {}; }
};

}  // namespace gcsim
