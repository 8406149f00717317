// Two semispaces. A collection copies what is live from one to the other.
#pragma once

#include "heap/graph/bump_space.hpp"
#include "heap/graph/regions.hpp"

namespace gcsim {

template <Meter M>
class CopySpace {
 public:
  CopySpace(Kit<M>& kit, Bytes /*heap*/)
      : to_(kit, Space::mature, regions::mature_start),
        from_(kit, Space::mature, regions::mature_start + regions::size) {}

  // Each byte needs another to be copied to.
  static constexpr std::uint64_t cost_of_a_byte = 2;
  [[nodiscard]] Bytes used() const { return to_.used(); }
  [[nodiscard]] Bytes reserved() const { return to_.used() * cost_of_a_byte; }
  [[nodiscard]] Bytes reserved_with(Demand demand) const {
    return reserved() + demand.bump * cost_of_a_byte;
  }
  [[nodiscard]] Bytes resident() const { return to_.resident() + from_.resident(); }

  void consume(Bytes bytes) { to_.consume(bytes); }
  void place(Ref object, Bytes gap) { to_.place(object, gap); }
  void promote(Ref object) { to_.copy(object); }

  void prepare() { std::swap(from_, to_); }
  void keep(Ref object) { to_.copy(object); }
  void release(Urgency /*urgency*/) { from_.release(); }

 private:
  BumpSpace<M> to_;
  BumpSpace<M> from_;
};

}  // namespace gcsim
