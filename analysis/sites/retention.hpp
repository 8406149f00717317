// What each site keeps alive, and what keeps it alive, from looks at the whole heap now and then.
#pragma once

#include <deque>

#include "analysis/sites/likeness.hpp"
#include "traces/binary/reader.hpp"

namespace gcsim {

// Only so many sites are followed as holders of other objects.
inline constexpr std::size_t most_keepers = 32;
inline constexpr std::size_t regular_looks = 6;

// A root area as the holder of a site.
constexpr SiteId root_holder(std::size_t area) { return static_cast<SiteId>(most_sites + area); }

struct Retention {
  using BySite = std::vector<double>;

  std::deque<SiteId> labels;  // of each object, by its id
  BySite objects;             // how many have that label

  // Bytes of a site's objects and of what only they keep alive.
  BySite at_peak;
  std::vector<BySite> over_time;  // at equal steps of allocation

  // Bytes summed over all looks.
  BySite live;
  std::vector<BySite> kept;  // of each site, by each keeper alone
  // The same, less what the program picks up again from outside the keeper's objects. A fix could
  // not let that die.
  std::vector<BySite> kept_for_good;
  // By a site, the other sites on the shortest way from it to a root, and that root.
  std::map<std::vector<SiteId>, double> chains;
};

Retention find_retention(const TraceFile& trace, Likeness& likeness, std::size_t sites,
                         std::span<const SiteId> keepers, const Progress& progress = {});

}  // namespace gcsim
