// What it would save if a site's objects died young, and what holds them. See docs/sites.md.
#pragma once

#include "analysis/sites/charges.hpp"

namespace gcsim {

// `sites` are by id, and get their gains, retained bytes and holders. `pricer` made `charges`,
// and the gains are in its seconds. The `simulated` largest are each found by a replay.
void add_gains(const Pricer& pricer, const Scenario& scenario, const Charges& charges,
               std::size_t simulated, std::span<Site> sites);

}  // namespace gcsim
