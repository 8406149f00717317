#include "traces/text/synth.hpp"

#include <map>

#include "tests/unit/support/scratch.hpp"
#include "tests/unit/support/trace_records.hpp"

namespace gcsim {
namespace {

// Frees all that is unreachable after every epoch, and throws if a later one refers to it.
class EagerHeap final : public TraceSink {
 public:
  void epoch(const Epoch& epoch) override {
    allocated += epoch.totals.young_bytes;
    auto slot = epoch.slots.begin();
    for (const Object& object : epoch.objects) {
      if (!object.born_young()) allocated += object.size;
      nodes_[next_] = {object.size, {slot, slot + object.slots}};
      slot += object.slots;
      next_ = next_ + 1;
    }
    for (const ObjectId value : epoch.slots) check(value);
    for (const Write& write : epoch.writes) {
      nodes_.at(write.object).slots.at(write.slot) = check(write.value);
    }
    for (const RootChange& change : epoch.root_changes) {
      roots_[{change.area, change.index}] = check(change.value);
    }
    collect();
  }
  void event(const Event& /*event*/) override {}

  Bytes allocated;
  Bytes live;

 private:
  struct Node {
    Bytes size;
    std::vector<ObjectId> slots;
  };

  ObjectId check(ObjectId value) {
    if (is_object(value) && !nodes_.contains(value)) throw Error("{} is dead", raw(value));
    return value;
  }

  void collect() {
    std::map<ObjectId, Node> reached;
    std::vector<ObjectId> pending;
    pending.reserve(roots_.size());
    for (const auto& root : roots_) pending.push_back(root.second);
    live = Bytes{};
    while (!pending.empty()) {
      auto node = nodes_.extract(pending.back());
      pending.pop_back();
      if (!node) continue;
      live += node.mapped().size;
      pending.insert(pending.end(), node.mapped().slots.begin(), node.mapped().slots.end());
      reached.insert(std::move(node));
    }
    nodes_ = std::move(reached);
  }

  std::map<ObjectId, Node> nodes_;
  std::map<std::pair<RootArea, std::uint32_t>, ObjectId> roots_;
  ObjectId next_ = ObjectId::first;
};

TraceRecords synthesized(const SynthOptions& options) {
  TraceRecords records;
  synthesize(options, records);
  return records;
}

TEST(Synth, AnswersMatchANaiveCount) {
  for (const SynthPattern& pattern : synth_patterns()) {
    for (const std::uint64_t allocation : {1, 1000, 32768, 500'000}) {
      for (const std::uint64_t live : {0, 100, 70'000, 1'000'000}) {
        SCOPED_TRACE(fmt::format("{} {} {}", pattern.name, allocation, live));
        EagerHeap heap;
        const SynthAnswers answers =
            synthesize({std::string(pattern.name), Bytes{allocation}, Bytes{live}, live}, heap);
        EXPECT_EQ(answers.allocated_bytes, heap.allocated);
        EXPECT_EQ(answers.live_bytes, heap.live);
        EXPECT_GE(answers.allocated_bytes.count, allocation);
        EXPECT_LT(answers.allocated_bytes.count, allocation + 1024);
      }
    }
  }
}

TEST(Synth, EachPatternKeepsWhatItPromises) {
  const std::map<std::string, std::uint64_t> promised{
      {"garbage", 0}, {"list", 640'000}, {"queue", 64'000}, {"table", 64'008}, {"tree", 64'000}};
  for (const auto& [pattern, live] : promised) {
    TraceRecords records;
    EXPECT_EQ(synthesize({pattern, Bytes{640'000}, Bytes{64'000}}, records).live_bytes.count, live);
    EXPECT_EQ(records.all.size(), 20) << pattern;
  }
}

TEST(Synth, TheSeedDecidesTheRecords) {
  for (const char* pattern : {"table", "tree"}) {
    const auto run = [&](std::uint64_t seed) {
      return synthesized({pattern, Bytes{100'000}, Bytes{8000}, seed}).all;
    };
    EXPECT_TRUE(run(1) == run(1));
    EXPECT_FALSE(run(1) == run(2));
  }
}

TEST(Synth, TheReaderAcceptsEveryPattern) {
  const Scratch scratch;
  for (const SynthPattern& pattern : synth_patterns()) {
    const SynthOptions options{std::string(pattern.name), Bytes{200'000}, Bytes{50'000}};
    const TraceRecords records = synthesized(options);
    records.save(scratch / "synth.bin", synth_header(options));
    EXPECT_TRUE(TraceRecords::load(scratch / "synth.bin").all == records.all) << pattern.name;
    EXPECT_EQ(TraceFile(scratch / "synth.bin").header().runtime, "synthetic");
  }
}

TEST(Synth, RefusesImpossibleOptions) {
  const Bytes huge{std::uint64_t{1} << 40};
  EXPECT_THROW(synthesized({"heap", Bytes{64}, Bytes{}}), UsageError);
  EXPECT_THROW(synthesized({"list", Bytes{}, Bytes{}}), UsageError);
  EXPECT_THROW(synthesized({"table", huge, huge}), UsageError);
}

}  // namespace
}  // namespace gcsim
