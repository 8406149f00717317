#include "tests/unit/support/scratch.hpp"
#include "tests/unit/support/trace_records.hpp"
#include "traces/warnings.hpp"

namespace gcsim {
namespace {

class TraceFormat : public testing::Test {
 protected:
  void expect_refused(const std::string& cause = "") {
    EXPECT_THAT([&] { TraceRecords::load(path); }, fails_at(path, cause));
  }

  void expect_refused(const Epoch& epoch, const std::string& cause) {
    TraceRecords records;
    records.epoch(epoch);
    records.save(path);
    expect_refused(cause);
  }

  std::string small_trace() {
    RandomTrace(1).records(6, 4).save(path);
    return scratch.read(path);
  }

  Scratch scratch;
  std::filesystem::path path = scratch / "trace.bin";
};

TEST_F(TraceFormat, RandomRecordsComeBackUnchanged) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const TraceRecords records = RandomTrace(seed).records(seed % 40, 3 * seed);
    records.save(path);
    ASSERT_TRUE(TraceRecords::load(path).all == records.all) << "seed " << seed;
  }
}

TEST_F(TraceFormat, CodingStateCarriesAcrossChunks) {
  const TraceRecords records = RandomTrace(7).records(400, 3000);
  records.save(path);
  TraceRecords read;
  std::vector<double> progress;
  TraceFile(path).read(read, [&](double done) { progress.push_back(done); });
  EXPECT_TRUE(read.all == records.all);
  EXPECT_GT(progress.size(), 1);
  EXPECT_TRUE(std::is_sorted(progress.begin(), progress.end()));
}

TEST_F(TraceFormat, ReadingAheadGivesTheSameRecords) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const TraceRecords records = RandomTrace(seed).records(40 * seed, seed % 3 == 0 ? 600 : 5);
    records.save(path);
    TraceRecords read;
    TraceFile(path).read_ahead(read);
    ASSERT_TRUE(read.all == records.all) << "seed " << seed;
  }
}

TEST_F(TraceFormat, ReadingAheadStopsAtAFaultOfTheFileOrOfTheSink) {
  RandomTrace(7).records(400, 3000).save(path);
  struct Refuser final : TraceSink {
    void event(const Event& /*event*/) override {}
    void epoch(const Epoch& /*epoch*/) override { throw Error("not wanted"); }
  } refuser;
  EXPECT_THAT([&] { TraceFile(path).read_ahead(refuser); }, fails_at(path, "not wanted"));

  std::string damaged = scratch.read(path);
  damaged[damaged.size() * 9 / 10] ^= 1;
  write_file(path, damaged);
  TraceRecords in_turn, ahead;
  EXPECT_THAT([&] { TraceFile(path).read(in_turn); }, fails_at(path, "damaged"));
  EXPECT_THAT([&] { TraceFile(path).read_ahead(ahead); }, fails_at(path, "damaged"));
  EXPECT_FALSE(ahead.all.empty());
  EXPECT_TRUE(ahead.all == in_turn.all);
}

TEST_F(TraceFormat, KeepsHeaderAndSummary) {
  TraceRecords records;
  records.epoch({{Bytes{80}, 3, 0, Bytes{}},
                 {{Bytes{16}}, {Bytes{4096}, 0, Kind::opaque, Placement::direct}},
                 {},
                 {},
                 {}});
  records.save(path, {"ocaml-4.13", {"prog", "a b"}, {{"s", 262144}}, "00ff"},
               {false, 0.1, Bytes{99}, {{"seconds", 0.25}}, {warning::incomplete_trace("killed")}});

  const TraceFile file(path);
  EXPECT_EQ(file.header().runtime, "ocaml-4.13");
  EXPECT_THAT(file.header().command, testing::ElementsAre("prog", "a b"));
  EXPECT_EQ(file.header().settings, (Settings{{"s", 262144}}));
  const TraceSummary& summary = file.summary();
  EXPECT_EQ(summary.epochs, 1);
  EXPECT_EQ(summary.objects, 2);
  EXPECT_EQ(summary.young_bytes, Bytes{80});
  EXPECT_EQ(summary.direct_bytes, Bytes{4096});
  EXPECT_FALSE(summary.ending.complete);
  EXPECT_EQ(summary.ending.mutator_seconds, 0.1);
  EXPECT_EQ(summary.ending.other_memory, Bytes{99});
  EXPECT_THAT(summary.ending.recorder, testing::ElementsAre(testing::Pair("seconds", 0.25)));
  EXPECT_THAT(summary.ending.warnings, testing::ElementsAre(warning::incomplete_trace("killed")));
}

TEST_F(TraceFormat, RefusesEveryTruncation) {
  const std::string whole = small_trace();
  for (std::size_t size = 1; size < whole.size(); ++size) {
    SCOPED_TRACE(size);
    write_file(path, whole.substr(0, size));
    expect_refused("truncated");
  }
}

TEST_F(TraceFormat, RefusesEveryFlippedByte) {
  const std::string whole = small_trace();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (const int mask : {0x01, 0x80, 0xff}) {
      SCOPED_TRACE(fmt::format("byte {} ^ {}", at, mask));
      std::string damaged = whole;
      damaged[at] = static_cast<char>(damaged[at] ^ mask);
      write_file(path, damaged);
      expect_refused();
    }
  }
}

TEST_F(TraceFormat, SaysWhyAFileIsNoTrace) {
  expect_refused("No such file");
  write_file(path, "");
  expect_refused("empty");
  write_file(path, "alloc a 16\n");
  expect_refused("not a gcsim trace");
  path = scratch.path();
  expect_refused("directory");
}

TEST_F(TraceFormat, RefusesRecordsThatAReplayCouldNotTrust) {
  const EpochTotals totals{Bytes{16}, 1, 0, Bytes{}};
  expect_refused({totals, {{Bytes{16}, 1}}, {ObjectId{3}}, {}, {}}, "not yet allocated");
  expect_refused({totals, {{Bytes{24}}}, {}, {}, {}}, "more survives");
  expect_refused({totals, {{Bytes{8}, 1}}, {ObjectId::null}, {}, {}}, "two words");
  expect_refused({totals, {{Bytes{16}, 3}}, std::vector(3, ObjectId::null), {}, {}},
                 "slots exceed");
  expect_refused({totals, {}, {}, {Write{}}, {}}, "no object");
  expect_refused({totals, {}, {}, {}, {RootChange{}}}, "root that does not exist");
}

TEST_F(TraceFormat, AnUnfinishedWriterLeavesNoFile) {
  TraceWriter(path, {"test"}).epoch({});
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

}  // namespace
}  // namespace gcsim
