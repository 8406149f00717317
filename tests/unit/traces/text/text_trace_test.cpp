#include <unistd.h>

#include "tests/unit/support/scratch.hpp"
#include "tests/unit/support/trace_records.hpp"
#include "traces/text/export.hpp"
#include "traces/text/import.hpp"
#include "traces/text/lines.hpp"
#include "traces/warnings.hpp"

namespace gcsim {
namespace {

using testing::ElementsAre;

constexpr ObjectId null = ObjectId::null;
constexpr ObjectId a = ObjectId::first;
constexpr ObjectId b = a + 1;
constexpr ObjectId c = a + 2;

class TextTrace : public testing::Test {
 protected:
  TraceRecords imported(std::string_view text) {
    write_file(input, text);
    import_text(input, output);
    return TraceRecords::load(output);
  }

  std::string exported(const std::filesystem::path& trace) {
    OutputFile file(scratch / "exported.txt");
    export_text(TraceFile(trace), file);
    file.commit();
    return scratch.read("exported.txt");
  }

  void expect_refused(std::string_view text, int line, const std::string& cause) {
    EXPECT_THAT([&] { imported(text); },
                fails_at(fmt::format("{}:{}", input.string(), line), cause));
    EXPECT_THAT(
        std::vector<std::filesystem::path>(std::filesystem::directory_iterator(scratch.path()), {}),
        ElementsAre(input));
  }

  Scratch scratch;
  std::filesystem::path input = scratch / "in.txt";
  std::filesystem::path output = scratch / "out.bin";
};

TEST_F(TextTrace, RandomRecordsSurviveExportAndImport) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const TraceRecords records = RandomTrace(seed).records(seed % 30, 2 * seed);
    records.save(scratch / "original.bin");
    ASSERT_TRUE(imported(exported(scratch / "original.bin")).all == records.all) << "seed " << seed;
  }
}

TEST_F(TextTrace, UsersTextStaysText) {
  const TraceHeader header{
      "a # b", {"", "x=1", "\"\\", "one\nepoch", "café"}, {{"s s", 7}}, "00ff"};
  const TraceEnding ending{.complete = false,
                           .mutator_seconds = 1.0 / 3,
                           .other_memory = Bytes{5},
                           .recorder = {{"seconds", 1e-7 / 3}, {"a b", 1e17}, {"writes", 0}},
                           .warnings = {warning::other("a\r\nb"), warning::other("")}};
  TraceRecords{}.save(scratch / "original.bin", header, ending);
  EXPECT_TRUE(imported(exported(scratch / "original.bin")).all.empty());
  EXPECT_EQ(scratch.read("out.bin"), scratch.read("original.bin"));
}

TEST_F(TextTrace, ResolvesForwardReferencesAndFoldsWrites) {
  const Epoch epoch =
      imported("root r y\nalloc x 24 y null\ngarbage 64 2\nalloc y 16\nwrite x 1 x\nepoch")
          .epoch_at(0);
  EXPECT_THAT(epoch.objects, ElementsAre(Object{Bytes{24}, 2}, Object{Bytes{16}, 0, Kind::opaque,
                                                                      Placement::young_after_gap}));
  EXPECT_THAT(epoch.slots, ElementsAre(b, a));
  EXPECT_TRUE(epoch.writes.empty());
  EXPECT_THAT(epoch.root_changes, ElementsAre(RootChange{RootArea::native, 0, b}));
  EXPECT_EQ(epoch.totals, (EpochTotals{Bytes{104}, 4, 1, Bytes{}, {0, 0, 1, 0}}));
}

TEST_F(TextTrace, AnIdMeansItsLatestObject) {
  const TraceRecords records =
      imported("alloc 3 16\nalloc 3 16\nalloc 03 16 3\nalloc 3 16\nalloc x 24 3 03\nepoch");
  EXPECT_THAT(records.epoch_at(0).slots, ElementsAre(b, c + 1, c));
}

TEST_F(TextTrace, MergesWritesAndCountsYoungStores) {
  const Epoch epoch = imported(
                          "alloc old 16 null\nepoch\nalloc x 16\nalloc y 16\n"
                          "write old 0 x\nwrite old 0 y\nwrite old 0 null\nwrite old 0 y\n")
                          .epoch_at(1);
  EXPECT_THAT(epoch.writes, ElementsAre(Write{a, c, 0, 2}));
  EXPECT_EQ(epoch.totals.barriers, 4);
}

TEST_F(TextTrace, WithoutEpochLinesEachAllocationStartsOne) {
  const TraceRecords records =
      imported("alloc x 16 null\nroot r x\nalloc y 16\nwrite x 0 y\ngarbage 32 1");
  ASSERT_EQ(records.all.size(), 3);
  EXPECT_THAT(records.epoch_at(1).writes, ElementsAre(Write{a, b, 0, 1}));
  EXPECT_EQ(TraceFile(output).header().runtime, "imported");
}

TEST_F(TextTrace, AClearedRootGivesUpItsPlace) {
  const Epoch epoch = imported("alloc x 16\nroot p x\nroot q x\nroot p null\nroot r x").epoch_at(0);
  EXPECT_EQ(epoch.root_changes.back(), (RootChange{RootArea::native, 0, a}));
  EXPECT_THAT(epoch.totals.root_counts, ElementsAre(0, 0, 2, 0));
}

TEST_F(TextTrace, RootsThatGoAndComeBackAreNull) {
  const TraceRecords records = imported(
      "alloc x 16\nroot_at stack 0 x\nepoch\n"
      "root_at stack 1 x\nroot_count stack 0\nroot_count stack 1");
  EXPECT_THAT(records.epoch_at(1).root_changes, ElementsAre(RootChange{RootArea::stack, 0, null}));
}

TEST_F(TextTrace, SpellingDoesNotChangeTheRecords) {
  const TraceRecords clean = imported("alloc x 16 y\nalloc y 16 null placement=direct\nepoch\n");
  EXPECT_TRUE(imported("\xef\xbb\xbf# title\r\n\r\n  ALLOC\tx  16 y # note\r\n"
                       "Alloc \"y\" 16 NULL Placement=Direct \r\n\tEpoch\r\n\r\n")
                  .all == clean.all);
}

TEST_F(TextTrace, ReadsAPipe) {
  for (const std::string_view text :
       {"alloc x 16\nalloc y 16 x\n", "alloc x 16\nepoch\nroot r x"}) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    ASSERT_EQ(write(ends[1], text.data(), text.size()), std::ssize(text));
    close(ends[1]);
    import_text(fmt::format("/dev/fd/{}", ends[0]), scratch / "piped.bin");
    close(ends[0]);
    EXPECT_TRUE(TraceRecords::load(scratch / "piped.bin").all == imported(text).all);
  }
}

TEST_F(TextTrace, RefusesBadObjects) {
  expect_refused("alloc x 8", 1, "at least 16 bytes");
  expect_refused("alloc x 16 null null null", 1, "at least 20 bytes");
  expect_refused("alloc x 2147483648", 1, "at most 2147483640 bytes");
  expect_refused("alloc x 32 null null slots=1", 1, "2 values are given for 1 slots");
  expect_refused("alloc x 16 null kind=opaque", 1, "opaque object has slots");
  expect_refused("alloc x 16 kind=ephemeron", 1, "weak object has no slots");
  expect_refused("alloc x 16 placement=carved", 1, "must follow a direct");
  expect_refused("alloc null 16", 1, "cannot be an object's id");
  expect_refused("garbage 2 64", 1, "64 objects do not fit in 2 bytes");
  expect_refused("garbage 68719476736 1\nalloc x 16\nepoch", 2, "epoch allocates more");
}

TEST_F(TextTrace, RefusesBadReferences) {
  expect_refused("alloc x 16 y\n\nepoch\nalloc y 16", 1, "\"y\" by the end of this epoch");
  expect_refused("alloc x 16 y\nalloc y 16", 1, "needs epoch lines");
  expect_refused("write x 0 null", 1, "no object with the id \"x\"");
  expect_refused("write null 0 null", 1, "no slots to write to");
  expect_refused("alloc x 16 null\nepoch\nwrite x 1 x", 3, "no slot 1");
  expect_refused("event finaliser object=x", 1, "no object with the id");
  expect_refused("root_at stack 134217728 null", 1, "over the limit");
  expect_refused("root r null\nroot_at native 0 null", 2, "cannot be mixed");
  expect_refused("root_at native 0 null\nroot r null", 2, "cannot be mixed");
}

TEST_F(TextTrace, RefusesBadSyntax) {
  expect_refused("My trace\nruntime x", 1, "unknown keyword \"My\"");
  expect_refused("epoch\nruntime x", 2, "before the first record");
  expect_refused("alloc x", 1, "the size is missing");
  expect_refused("alloc x 1,024", 1, "plain digits");
  expect_refused("alloc x -16", 1, "plain digits");
  expect_refused("alloc x 99999999999999999999", 1, "over the limit");
  expect_refused("alloc x 16 colour=red", 1, "option \"colour\"");
  expect_refused("epoch 1", 1, "one field too many");
  expect_refused("event party", 1, "use one of off_heap");
  expect_refused("event set name=" + std::string(4097, 'n'), 1, "longer than 4096");
  expect_refused("mutator_seconds nan", 1, "number of seconds");
  expect_refused("recorder seconds -1", 1, "expected a number");
  expect_refused("warning \"open", 1, "not closed");
  expect_refused(R"(warning "\q")", 1, "backslash");
  expect_refused("# old Mac\repoch\r", 1, "carriage return");
  expect_refused({"\xff\xfe#\0", 4}, 1, "UTF-16");
  expect_refused("epoch\n" + std::string(text::max_line_size + 1, '#'), 2, "longer than");
}

TEST_F(TextTrace, SaysWhyAFileIsNoTextTrace) {
  EXPECT_THAT([&] { import_text(input, output); }, fails_at(input, "No such file"));
  EXPECT_THAT([&] { import_text(scratch.path(), output); }, fails_at(scratch.path(), "directory"));
  EXPECT_THAT([&] { imported(""); }, fails_at(input, "empty"));
  TraceRecords{}.save(input);
  expect_refused(scratch.read(input), 1, "already a binary");
}

}  // namespace
}  // namespace gcsim
