#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <list>
#include <map>
#include <ostream>
#include <random>
#include <vector>

#include "sim/machine/memory_hierarchy.hpp"
#include "traces/error.hpp"

namespace gcsim {

// Found by GoogleTest through the argument's namespace.
static void PrintTo(const Traffic& traffic, std::ostream* out) {
  *out << traffic.accesses << " accesses, misses " << testing::PrintToString(traffic.misses)
       << ", prefetched " << testing::PrintToString(traffic.prefetched) << ", "
       << traffic.tlb_misses << " TLB misses, " << traffic.writebacks << " writebacks";
}

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Random = std::mt19937_64;

constexpr std::uint64_t address_limit = (std::uint64_t{1} << 36) - 32;

// The textbook hierarchy, without a prefetcher. It samples by leaving sets of the full caches idle.
class NaiveHierarchy {
 public:
  NaiveHierarchy(const MemoryGeometry& geometry, unsigned sampling)
      : line_size_(geometry.line.count),
        sampling_(sampling),
        tlb_{geometry.tlb_entries / geometry.tlb_ways, geometry.tlb_ways, {}} {
    for (const CacheGeometry& cache : geometry.caches) {
      levels_.push_back({cache.size.count / line_size_ / cache.ways, cache.ways, {}});
    }
  }

  void access(std::uint64_t address, bool write) {
    const std::uint64_t page = address / 4096;
    if (page % sampling_ == 0 && !use(tlb_, page, false, levels_.size())) {
      traffic.tlb_misses += sampling_;
    }
    const std::uint64_t line = address / line_size_;
    if (line % sampling_ != 0) return;
    traffic.accesses += sampling_;
    for (std::size_t i = 0; i < levels_.size() && !use(levels_[i], line, write && i == 0, i + 1);) {
      traffic.misses[i++] += sampling_;
    }
  }

  Traffic traffic;

 private:
  struct Entry {
    std::uint64_t line;
    bool dirty;
  };
  struct Level {
    std::uint64_t sets;
    std::size_t ways;
    std::map<std::uint64_t, std::list<Entry>> contents;  // newest first
  };

  bool use(Level& level, std::uint64_t line, bool write, std::size_t below) {
    std::list<Entry>& set = level.contents[line % level.sets];
    for (auto entry = set.begin(); entry != set.end(); ++entry) {
      if (entry->line != line) continue;
      entry->dirty |= write;
      set.splice(set.begin(), set, entry);
      return true;
    }
    set.push_front({line, write});
    if (set.size() > level.ways) {
      if (set.back().dirty) write_back(set.back().line, below);
      set.pop_back();
    }
    return false;
  }

  void write_back(std::uint64_t line, std::size_t from) {
    for (std::size_t i = from; i < levels_.size(); ++i) {
      for (Entry& entry : levels_[i].contents[line % levels_[i].sets]) {
        if (entry.line != line) continue;
        entry.dirty = true;
        return;
      }
    }
    traffic.writebacks += sampling_;
  }

  std::uint64_t line_size_;
  unsigned sampling_;
  Level tlb_;
  std::vector<Level> levels_;
};

// Small, so that every level evicts, and with a number of sets that the sampling divides.
MemoryGeometry random_geometry(Random& random, unsigned sampling) {
  const auto ways = [&] {
    constexpr std::array<unsigned, 16> choices{1,  2,  3,  4,  5,  8,  8,  8,
                                               11, 12, 15, 16, 16, 20, 33, 64};
    return choices[random() % choices.size()];
  };
  const auto sets = [&](std::uint64_t most) {
    const std::uint64_t count = 1 + random() % most;
    return sampling * (random() % 2 == 0 ? count : std::bit_floor(count));
  };
  MemoryGeometry geometry;
  geometry.line = Bytes{32U << random() % 4};
  for (std::uint64_t most = 5; CacheGeometry & cache : geometry.caches) {
    cache.ways = ways();
    cache.size = geometry.line * cache.ways * sets(most);
    most *= 4;
  }
  geometry.tlb_ways = ways();
  geometry.tlb_entries = geometry.tlb_ways * sets(5);
  return geometry;
}

struct Access {
  std::uint64_t address;
  bool write;
};

// Bursts of strides and of scattered words, in small and large regions at both ends of memory.
std::vector<Access> mixed_accesses(Random& random, std::size_t count, std::uint64_t span) {
  constexpr std::array<int, 8> strides{8, -8, 64, -64, 200, 4096, 0, 0};
  std::vector<Access> accesses;
  while (accesses.size() < count) {
    const std::uint64_t region = span >> random() % 8;
    const std::uint64_t base = random() % 4 == 0 ? address_limit - region : 0;
    const std::int64_t stride = strides[random() % strides.size()];
    const std::uint64_t write_share = random() % 4;
    std::uint64_t offset = random();
    for (std::uint64_t left = random() % 300; left > 0; --left) {
      offset = stride == 0 ? random() : offset + stride;
      accesses.push_back({base + offset % region, random() % 3 < write_share});
    }
  }
  return accesses;
}

Traffic run(const MemoryGeometry& geometry, unsigned sampling,
            const std::vector<Access>& accesses) {
  MemoryHierarchy memory(geometry, sampling);
  Traffic traffic;
  for (const auto& [address, write] : accesses) {
    write ? memory.store(Address{address}, traffic) : memory.load(Address{address}, traffic);
  }
  return traffic;
}

Traffic without_prefetching(Traffic traffic) {
  for (std::size_t i = 0; i < 3; ++i) traffic.misses[i] += traffic.prefetched[i];
  traffic.prefetched = {};
  return traffic;
}

unsigned sampling_for(unsigned seed) { return seed % 2 == 0 ? 1 : 2U << seed / 2 % 4; }

TEST(Cache, MatchesNaiveLruWithThePrefetcherOnOrOff) {
  Traffic total;
  for (unsigned seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const unsigned sampling = sampling_for(seed);
    MemoryGeometry geometry = random_geometry(random, sampling);
    const std::vector<Access> accesses = mixed_accesses(random, 20'000, sampling << 19);
    NaiveHierarchy naive(geometry, sampling);
    for (const auto& [address, write] : accesses) naive.access(address, write);

    const Traffic prefetching = run(geometry, sampling, accesses);
    ASSERT_EQ(without_prefetching(prefetching), naive.traffic) << "seed " << seed;
    geometry.prefetch = false;
    ASSERT_EQ(run(geometry, sampling, accesses), naive.traffic) << "seed " << seed;
    total += prefetching;
  }
  // The comparison means little unless the patterns reach every counter.
  EXPECT_GT(std::min({total.misses[2], total.prefetched[2], total.writebacks, total.tlb_misses}),
            10'000U);
}

TEST(Cache, RangesAndStreamsEqualSingleAccesses) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const unsigned sampling = sampling_for(seed);
    MemoryGeometry geometry = random_geometry(random, sampling);
    geometry.prefetch = seed % 5 != 0;
    const std::uint64_t line = geometry.line.count;
    MemoryHierarchy bulk(geometry, sampling);
    MemoryHierarchy single(geometry, sampling);
    Traffic actual;
    Traffic expected;
    std::uint64_t previous = 0;
    for (int step = 0; step < 400; ++step) {
      const Bytes size{random() % (1U << random() % 17)};
      std::uint64_t low = random() % 8 == 0 ? 0 : random() % (sampling << 17);
      if (random() % 2 == 0 && previous >= size.count) low = previous - size.count;
      previous = low;
      std::vector<Address> lines;
      for (std::uint64_t at = low; at < low + size.count; at = (at / line + 1) * line) {
        lines.push_back(Address{at});
      }
      const std::uint64_t call = random() % 4;
      if (call == 0) {
        bulk.load_range(Address{low}, size, actual);
      } else if (call == 1) {
        bulk.store_range(Address{low}, size, actual);
      } else {
        bulk.store_downwards(Address{low} + size, size, actual);
        std::reverse(lines.begin(), lines.end());
      }
      for (const Address at : lines) {
        call == 0 ? single.load(at, expected) : single.store(at, expected);
      }
      ASSERT_EQ(actual, expected) << "seed " << seed << ", step " << step;
    }
  }
}

TEST(Cache, ANurseryMissesTheLevelsThatItOutgrows) {
  constexpr Bytes nursery{2 << 20};
  constexpr std::uint64_t lines = nursery.count / 64;
  MemoryHierarchy memory({.prefetch = false});
  Traffic first;
  Traffic second;
  memory.store_downwards(Address{} + nursery, nursery, first);
  memory.store_downwards(Address{} + nursery, nursery, second);
  EXPECT_EQ(first, (Traffic{.accesses = lines, .misses{lines, lines, lines}, .tlb_misses = 512}));
  EXPECT_EQ(second, (Traffic{.accesses = lines, .misses{lines, lines, 0}}));
}

TEST(Cache, SamplingIsCloseToExact) {
  Random random(1);
  const std::vector<Access> accesses = mixed_accesses(random, 3'000'000, 256 << 20);
  MemoryGeometry geometry;
  geometry.caches[2] = {Bytes{11 * 64 * 5001}, 11};  // no sampling divides these sets
  const auto counters = [&](unsigned sampling) {
    const Traffic traffic = without_prefetching(run(geometry, sampling, accesses));
    return std::array{traffic.accesses,  traffic.misses[0],  traffic.misses[1],
                      traffic.misses[2], traffic.tlb_misses, traffic.writebacks};
  };
  const auto exact = counters(1);
  for (const unsigned sampling : {2, 4, 8, 16}) {
    const auto estimate = counters(sampling);
    for (std::size_t i = 0; i < exact.size(); ++i) {
      EXPECT_NEAR(estimate[i], exact[i], exact[i] * 0.05)
          << "1 in " << sampling << ", counter " << i;
    }
  }
}

// Walks `count` streams of 1024 lines in turn, every other one downwards.
std::vector<Access> interleaved_streams(std::uint64_t count) {
  std::vector<Access> accesses;
  for (std::uint64_t step = 0; step < 1024; ++step) {
    for (std::uint64_t stream = 0; stream < count; ++stream) {
      accesses.push_back({(stream << 20) + 64 * (stream % 2 == 0 ? step : 1023 - step), false});
    }
  }
  return accesses;
}

TEST(Prefetcher, CoversAllButTwoMissesOfEachStream) {
  for (std::uint64_t count = 1; count <= Prefetcher::strays; ++count) {
    const Traffic traffic = run({}, 1, interleaved_streams(count));
    EXPECT_THAT(traffic.misses, ElementsAre(2 * count, 2 * count, 2 * count));
    EXPECT_THAT(traffic.prefetched, ElementsAre(1022 * count, 1022 * count, 1022 * count));
  }
}

TEST(Prefetcher, FindsStreamsUnderSampling) {
  for (const unsigned sampling : {2, 4, 8, 16}) {
    const Traffic traffic = run({}, sampling, interleaved_streams(4));
    EXPECT_EQ(traffic.misses[0], 4 * sampling);
    EXPECT_EQ(traffic.prefetched[0], 4 * (1024 - sampling));
  }
}

TEST(Prefetcher, LosesTrackOfTooManyStreams) {
  EXPECT_EQ(run({}, 1, interleaved_streams(Prefetcher::strays + 1)).prefetched[0], 0U);
}

TEST(Prefetcher, KeepsAStreamAmongScatteredMissesAndCoversNoneOfThem) {
  Random random(1);
  std::vector<Access> accesses{{0, false}, {64, false}};
  for (std::uint64_t line = 2; line < 102; ++line) {
    for (int i = 0; i < 50; ++i) accesses.push_back({random() % address_limit, false});
    accesses.push_back({line * 64, false});
  }
  EXPECT_EQ(run({}, 1, accesses).prefetched[0], 100U);
}

TEST(Prefetcher, ReplacesTheStalestStream) {
  // Starts the streams one after another, then takes the first of them a line further.
  const auto first_survives = [](std::uint64_t count) {
    std::vector<Access> accesses;
    for (std::uint64_t stream = 0; stream < count; ++stream) {
      accesses.push_back({stream << 20, false});
      accesses.push_back({(stream << 20) + 64, false});
    }
    accesses.push_back({128, false});
    return run({}, 1, accesses).prefetched[0] == 1;
  };
  EXPECT_TRUE(first_survives(Prefetcher::streams));
  EXPECT_FALSE(first_survives(Prefetcher::streams + 1));
}

auto refuses(const char* cause) { return ThrowsMessage<Error>(HasSubstr(cause)); }

auto building(const MemoryGeometry& geometry, unsigned sampling = 1) {
  return [=] { return MemoryHierarchy(geometry, sampling); };
}

MemoryGeometry with_l2(std::uint64_t size, unsigned ways) {
  MemoryGeometry geometry;
  geometry.caches[1] = {Bytes{size}, ways};
  return geometry;
}

TEST(Geometry, AcceptsRealMachines) {
  EXPECT_NO_THROW(check(host_geometry()));
  EXPECT_NO_THROW(check(with_l2(1280 << 10, 20)));
  EXPECT_NO_THROW(check(with_l2(36608 << 10, 11)));
  EXPECT_NO_THROW(check({.line = Bytes{128}, .tlb_entries = 1536, .tlb_ways = 12}));
}

TEST(Geometry, NamesWhatIsWrong) {
  for (const unsigned line : {0, 16, 96, 8192}) {
    EXPECT_THAT(building({.line = Bytes{line}}), refuses("a cache line has"));
  }
  EXPECT_THAT(building(with_l2(1 << 20, 0)), refuses("L2 cache has 0 ways"));
  EXPECT_THAT(building(with_l2(1 << 20, 128)), refuses("L2 cache has 128 ways"));
  EXPECT_THAT(building(with_l2(0, 8)), refuses("L2 cache's 0 bytes"));
  EXPECT_THAT(building(with_l2(1 << 20, 12)), refuses("multiple of 12 ways"));
  EXPECT_THAT(building(with_l2(address_limit, 8)), refuses("the limit is 4 GiB"));
  EXPECT_THAT(building({.tlb_ways = 0}), refuses("TLB has 0 ways"));
  EXPECT_THAT(building({.tlb_entries = 0}), refuses("TLB's 0 entries"));
  EXPECT_THAT(building({.tlb_entries = 100}), refuses("TLB's 100 entries"));
  EXPECT_THAT(building({.tlb_entries = 1U << 30}), refuses("the limit is"));
}

TEST(Geometry, RefusesImpossibleSampling) {
  for (const unsigned sampling : {0, 3, 32}) {
    EXPECT_THAT(building({}, sampling), refuses("power of two up to 16"));
  }
  EXPECT_THAT(building({.tlb_entries = 16}, 4), refuses("TLB has too few sets"));
}

}  // namespace
}  // namespace gcsim
