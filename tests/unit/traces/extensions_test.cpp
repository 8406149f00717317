// Extensions that this gcsim does not know, and samples that a reader could not trust.
#include "tests/unit/support/scratch.hpp"
#include "tests/unit/support/trace_records.hpp"
#include "traces/binary/gaps_column.hpp"
#include "traces/record/stack_merger.hpp"

namespace gcsim {
namespace {

// One epoch of 64 bytes of garbage, then the extensions' columns: "abc", and `sites`.
void write_extended(const std::filesystem::path& path, const char* required,
                    const std::string& sites) {
  const std::string control = std::string{0, 64} + std::string(11, 0);
  ChunkWriter file(path);
  file.write(fmt::format(R"({{"runtime": "test", "command": [], "settings": {{}}, "extensions": [
      {{"name": "later", "required": {}}}, {{"name": "sites", "required": false}}]}})",
                         required));
  file.write(std::string{13, 0, 0, 0, 0, 0, 3, static_cast<char>(sites.size())} + control + "abc" +
             sites);
  file.finish(to_json_text(TraceSummary{}));
}

TEST(Extensions, AnOptionalOneIsSkipped) {
  const Scratch scratch;
  write_extended(scratch / "t", "false", {0, 5, 0, 0, 0, 0, 32});
  EXPECT_THAT(TraceRecords::load(scratch / "t").epoch_at(0).sampling.samples,
              testing::ElementsAre(SampledObject{0, 0, Bytes{32}}));
}

TEST(Extensions, ARequiredOneIsNamed) {
  const Scratch scratch;
  write_extended(scratch / "t", "true", "");
  EXPECT_THAT([&] { TraceRecords::load(scratch / "t"); }, fails_at(scratch / "t", "\"later\""));
}

TEST(Extensions, AGapKeepsItsLengthToWithinAQuarter) {
  std::mt19937 random(26);
  for (int trial = 0; trial < 1000; ++trial) {
    const Words length{6 + (random() >> (random() % 32))};
    EXPECT_NEAR(Gap::of(length).length().real() / length.real(), 1, 0.251) << length.count;
  }
}

TEST(Extensions, EachGapHasItsObject) {
  std::array objects{Object{.size = Bytes{16}, .placement = Placement::young_after_gap}};
  EXPECT_THROW(read_gaps(ByteCursor("ab"), objects), Error);
}

TEST(Extensions, SamplesNameOnlyWhatExists) {
  const Scratch scratch;
  const std::vector<std::pair<std::string, const char*>> faults{
      {{0, 5, 0, 0, 1, 0, 32}, "not of its epoch"},
      {{0, 5, 0, 0, 0, 1, 32}, "names stack 1"},
      {{0, 4, 0, 1, 0, 0}, "names frame 0"},
      {{0, 9, 0}, "runs past"}};
  for (const auto& [column, cause] : faults) {
    write_extended(scratch / "t", "false", column);
    EXPECT_THAT([&] { TraceRecords::load(scratch / "t"); }, fails_at(scratch / "t", cause));
  }
}

TEST(StackMerger, KeepsEachStackOnce) {
  record::StackMerger merger;
  Sampling first{{}, {{7, 0}, {8, 1}, {7, 0}}, {{0, 2, {}}, {0, 3, {}}}};
  merger.merge(first);
  EXPECT_EQ(first, (Sampling{{}, {{7, 0}, {8, 1}}, {{0, 2, {}}, {0, 1, {}}}}));
  Sampling second{{}, {{7, 0}, {8, 1}, {9, 2}}, {{0, 3, {}}}};
  merger.merge(second);
  EXPECT_EQ(second, (Sampling{{}, {{9, 2}}, {{0, 3, {}}}}));
}

}  // namespace
}  // namespace gcsim
