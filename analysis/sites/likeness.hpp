// Only one object in hundreds has a sampled stack. The others are given the site of the sampled
// ones that look like them: the same shape, pointing to the same shapes, and held in the same way.
// A site comes into question only in the parts of the run in which it allocates.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <vector>

#include "analysis/sites/site_table.hpp"
#include "traces/epoch.hpp"

namespace gcsim {

// Hashes of an object's looks, each of which decides the next and less exact one.
using Looks = std::array<std::uint64_t, 3>;

// The looks of each object of one epoch after another.
class LookFinder {
 public:
  void take(const Epoch& epoch);
  void skip(const Epoch& epoch) { next_ = next_ + epoch.objects.size(); }
  [[nodiscard]] Looks operator[](std::size_t object) const;

 private:
  struct Traits {
    std::uint64_t shape, exact_shape;
    std::uint64_t body, exact_body;  // with the shapes of its targets
    std::uint32_t holder, way;       // the first that points to it, and by which slot
  };

  static constexpr std::uint32_t nobody = ~0U;

  void note_holder(ObjectId held, std::uint32_t holder, std::uint32_t way);

  std::vector<Traits> traits_;
  ObjectId first_ = ObjectId::first;
  ObjectId next_ = ObjectId::first;
};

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
  SiteId site_like(const Looks& looks, unsigned part);

 private:
  [[nodiscard]] SiteId decide(const Looks& looks, unsigned part) const;

  static constexpr std::size_t remembered = 1 << 14;

  std::vector<std::uint64_t> active_;
  std::unordered_map<std::uint64_t, std::map<SiteId, double>> votes_;
  std::vector<std::pair<std::uint64_t, SiteId>> answers_{remembered};
};

}  // namespace gcsim
