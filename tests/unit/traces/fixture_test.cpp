// A round trip passes even if the writer and the reader change together. A stored file does not.
#include <gmock/gmock.h>

#include "analysis/compare/measurement_files.hpp"
#include "analysis/results/result_json.hpp"
#include "sim/machine/profile.hpp"
#include "traces/binary/reader.hpp"

namespace gcsim {
namespace {

// FNV-1a with a whole field for each step, so that a reader in any language can reproduce it.
struct Digest final : TraceSink {
  std::uint64_t value = 0xcbf29ce484222325;
  std::uint64_t epochs = 0;
  std::uint64_t events = 0;

  template <class... Fields>
  void add(Fields... fields) {
    ((value = (value ^ static_cast<std::uint64_t>(fields)) * 0x100000001b3), ...);
  }

  void epoch(const Epoch& epoch) override {
    ++epochs;
    const EpochTotals& totals = epoch.totals;
    add(0, totals.young_bytes.count, totals.young_objects, totals.barriers,
        totals.stack_depth.count);
    for (const std::uint32_t count : totals.root_counts) add(count);
    add(epoch.objects.size(), epoch.slots.size(), epoch.writes.size(), epoch.root_changes.size());
    for (const Object& it : epoch.objects) add(it.size.count, it.slots, it.kind, it.placement);
    for (const ObjectId slot : epoch.slots) add(slot);
    for (const Write& it : epoch.writes) add(it.object, it.slot, it.young_stores, it.value);
    for (const RootChange& it : epoch.root_changes) add(it.area, it.index, it.value);
  }

  void event(const Event& event) override {
    ++events;
    add(1, event.kind, event.object, event.amount, event.limit, event.name.size());
    for (const char byte : event.name) add(static_cast<unsigned char>(byte));
  }
};

// Later versions may write more, but must keep every value of the stored file.
void expect_whole(const std::filesystem::path& stored, const Json& rewritten) {
  const Json before = parse_json_file(stored).flatten();
  const Json after = rewritten.flatten();
  for (const auto& [key, value] : before.items()) EXPECT_EQ(after.value(key, Json()), value) << key;
}

TraceFile version_1() { return TraceFile(GCSIM_FIXTURES "/trace-v1.bin", Arguments::keep); }

TEST(Fixture, Version1HasItsHeader) {
  const TraceHeader header = version_1().header();
  EXPECT_EQ(header.runtime, "ocaml-4.13");
  EXPECT_THAT(header.command, testing::ElementsAre("./fixture"));
  const Settings settings{{"M", 44},  {"O", 500},  {"a", 2},   {"h", 126976}, {"i", 15},
                          {"m", 100}, {"n", 8192}, {"o", 120}, {"s", 262144}, {"w", 1}};
  EXPECT_EQ(header.settings, settings);
}

TEST(Fixture, Version1HasItsTotals) {
  const TraceSummary summary = version_1().summary();
  EXPECT_EQ(summary.epochs, 29U);
  EXPECT_EQ(summary.objects, 1454U);
  EXPECT_EQ(summary.young_bytes.count, 962216U);
  EXPECT_EQ(summary.direct_bytes.count, 25160U);
  EXPECT_TRUE(summary.ending.complete);
  EXPECT_THAT(summary.ending.warnings, testing::IsEmpty());
}

TEST(Fixture, Version1HasItsRecords) {
  Digest digest;
  version_1().read(digest);
  EXPECT_EQ(digest.epochs, 29U);
  EXPECT_EQ(digest.events, 15U);
  EXPECT_EQ(digest.value, 0x7e3b2d62b63a057bU);
}

TEST(Fixture, MeasurementOfVersion1OpensWhole) {
  const char* path = GCSIM_FIXTURES "/measurement-v1.json";
  const Result result = load_measurements(path, version_1().header()).front();
  EXPECT_EQ(result.runs, 3U);
  EXPECT_EQ(result.settings.at("o"), 150U);
  EXPECT_EQ(result.counts.compactions, 4);
  Json rewritten = to_json(result);
  EXPECT_EQ(rewritten["command"], Json{"fixture"});
  rewritten["command"] = {"./fixture"};  // its folder is not shown
  expect_whole(path, rewritten);
}

TEST(Fixture, ProfileOfVersion1OpensWhole) {
  const char* path = GCSIM_FIXTURES "/profile-v1.json";
  expect_whole(path, Json::parse(to_json_text(load_profile(path))));
}

}  // namespace
}  // namespace gcsim
