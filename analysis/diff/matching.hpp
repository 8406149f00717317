// Pairs the sites of two builds of a program, although their lines have moved.
#pragma once

#include <optional>
#include <span>

#include "analysis/sites/site.hpp"

namespace gcsim {

// One may be absent.
struct SitePair {
  std::optional<Site> before, after;

  [[nodiscard]] const Site& latest() const { return after ? *after : *before; }
  [[nodiscard]] double added_seconds() const {
    return (after ? after->burden.gc_seconds : 0) - (before ? before->burden.gc_seconds : 0);
  }
};

std::vector<SitePair> match_sites(std::span<const Site> before, std::span<const Site> after);

}  // namespace gcsim
