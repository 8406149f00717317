// HotSpot's Serial collector, on synthetic traces.
#include <gtest/gtest.h>

#include "runtimes/hotspot/serial/serial_sizing.hpp"
#include "tests/unit/support/simulated.hpp"

namespace gcsim {
namespace {

TEST(Serial, SizesItsSpacesAsTheJvmDoes) {
  const hotspot::SerialSizing sizes(
      LiveSettings(setting_specs(hotspot::Gc::serial), {}, {{"Xmn", 8 << 20}}).values());
  EXPECT_EQ(sizes.eden(), Bytes{6656 << 10});
  EXPECT_EQ(sizes.survivor(), Bytes{768 << 10});
}

TEST(Serial, TenuresAtTheThreshold) {
  Simulated model("Xmn=8M,MaxTenuringThreshold=3", "hotspot-serial");
  model.epoch(rooted(0, {Bytes{64}, 0, Kind::opaque}));
  for (int age = 0; age <= 3; ++age) {
    EXPECT_TRUE(model.is_young(ObjectId::first));
    model.event({EventKind::minor});
  }
  EXPECT_EQ(model.statistics().promoted, Words{8});
}

TEST(Serial, ACrowdedSurvivorSpaceLowersTheThreshold) {
  Simulated model("Xmn=8M", "hotspot-serial");
  model.epoch(rooted(0, {Bytes{500 << 10}, 0, Kind::opaque}));
  model.event({EventKind::minor});
  EXPECT_TRUE(model.is_young(ObjectId::first));
  model.event({EventKind::minor});
  EXPECT_FALSE(model.is_young(ObjectId::first));
}

}  // namespace
}  // namespace gcsim
