// Which processes of a tree are in memory together, and what that comes to.
#pragma once

#include <compare>
#include <set>
#include <span>

#include "traces/metadata.hpp"

namespace gcsim {

// Of one process, in bytes.
struct ProcessMemory {
  std::string_view executable;
  double peak;
  double unmanaged = 0;  // by the collector. A fork shares as much of it as its parent has
  double shared = 0;     // with the other processes of its executable, if its parent is not there
  // Of a fork's managed memory: what it began with, and how much of that it never writes.
  double inherited = 0, unwritten = 0;
};

class Crowds {
 public:
  Crowds() = default;
  // Member `i` has the footprint at `stand_ins[i]`.
  Crowds(std::span<const TreeMember> members, std::span<const std::size_t> stand_ins);

  // Each process is taken to be at its peak for all its life, but for a parent that waits for its
  // forks. With no members, the processes run one after another.
  [[nodiscard]] double most_at_once(std::span<const ProcessMemory> footprints) const;

 private:
  struct Present {
    std::size_t footprint;
    std::optional<std::size_t> parent;  // in the same crowd
    double parent_progress;

    // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads a defaulted comparison.
    auto operator<=>(const Present&) const = default;
  };
  using Crowd = std::vector<Present>;

  static double size_of(const Crowd& crowd, std::span<const ProcessMemory> footprints);

  std::set<Crowd> crowds_;
};

}  // namespace gcsim
