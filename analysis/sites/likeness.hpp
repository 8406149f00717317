// Only one object in hundreds has a sampled stack. The others are given the site of the sampled
// ones that look like them: the same shape, pointing to the same shapes, and held in the same way.
// A site comes into question only in the parts of the run in which it allocates.
#pragma once

#include <algorithm>
#include <bitset>
#include <map>
#include <unordered_map>
#include <vector>

#include "analysis/sites/looks.hpp"
#include "analysis/sites/site_table.hpp"

namespace gcsim {

// Which sixty-fourth of the run an epoch is in.
inline unsigned part_of_run(std::uint64_t epoch, std::uint64_t epochs) {
  return static_cast<unsigned>(
      std::min<std::uint64_t>(64 * epoch / std::max<std::uint64_t>(epochs, 1), 63));
}

class Likeness {
 public:
  // For each site, a bit for each part of the run in which it was sampled.
  explicit Likeness(std::vector<std::uint64_t> active);

  // All samples come before the first question.
  void learn(const Looks& looks, SiteId site, double weight);
  SiteId site_like(Looks looks, unsigned part);

 private:
  [[nodiscard]] SiteId decide(const Looks& looks, unsigned part) const;

  static constexpr std::size_t remembered = 1 << 14;

  std::vector<std::uint64_t> active_;
  std::bitset<1 << 16> sampled_containers_;
  std::unordered_map<std::uint64_t, std::map<SiteId, double>> votes_;
  std::vector<std::pair<std::uint64_t, SiteId>> answers_{remembered};
};

}  // namespace gcsim
