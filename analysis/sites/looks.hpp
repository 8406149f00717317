// What an object looks like: its shape, the shapes that it points to, and what holds it.
#pragma once

#include <deque>
#include <vector>

#include "traces/epoch.hpp"

namespace gcsim {

// A hash of the array or the root that an object was first put under. It tells apart two tables or
// lists whose entries are alike.
using Container = std::uint16_t;
// The bit of those that are static data.
inline constexpr Container static_container = 2;

struct Looks {
  std::uint64_t exact;  // these three are hashes, and each decides the next
  std::uint64_t rough;
  std::uint64_t body;  // whatever holds it
  Container container;
};

constexpr std::uint64_t blend(std::uint64_t hash, std::uint64_t more) {
  const std::uint64_t product = (hash ^ more) * 0x9e3779b97f4a7c15;
  return (product << 29 | product >> 35) + 1;
}

// Takes every epoch in turn, and gives the looks of the latest one's objects.
class LookFinder {
 public:
  void take(const Epoch& epoch);
  [[nodiscard]] Looks operator[](std::size_t object) const;

 private:
  struct Traits {
    std::uint64_t shape, exact_shape;
    std::uint64_t body, exact_body;  // with the shapes of its targets
    std::uint32_t holder, way;       // the first that points to it, and by which slot
    std::uint32_t first_slot;
    Container container;
  };

  static constexpr std::uint32_t nobody = ~0U;

  void find_shapes(const Epoch& epoch);
  void find_bodies(const Epoch& epoch);
  void find_containers(const Epoch& epoch);
  void note_holder(ObjectId held, std::uint32_t holder, std::uint32_t way);
  void put_under(Container container, ObjectId top, const Epoch& epoch);

  std::vector<Traits> traits_;
  ObjectId first_ = ObjectId::first;
  std::deque<Container> containers_ =
      std::deque<Container>(raw(first_));  // of earlier epochs, by id
  std::vector<std::uint32_t> to_scan_;
};

}  // namespace gcsim
