// A whole trace in memory, and random ones that use every field of the format.
#pragma once

#include <gmock/gmock.h>

#include <random>
#include <variant>
#include <vector>

#include "traces/binary/reader.hpp"
#include "traces/binary/writer.hpp"
#include "traces/error.hpp"

namespace gcsim {

struct TraceRecords final : TraceSink {
  std::vector<std::variant<Epoch, Event>> all;

  void epoch(const Epoch& epoch) override { all.emplace_back(epoch); }
  void event(const Event& event) override { all.emplace_back(event); }
  [[nodiscard]] const Epoch& epoch_at(std::size_t i) const { return std::get<Epoch>(all.at(i)); }

  static TraceRecords load(const std::filesystem::path& path) {
    TraceRecords records;
    TraceFile(path).read(records);
    return records;
  }

  void save(const std::filesystem::path& path, const TraceHeader& header = {"test"},
            const TraceEnding& ending = {}) const {
    TraceWriter writer(path, header);
    for (const auto& record : all) {
      if (const auto* epoch = std::get_if<Epoch>(&record)) writer.epoch(*epoch);
      if (const auto* event = std::get_if<Event>(&record)) writer.event(*event);
    }
    writer.finish(ending);
  }
};

class RandomTrace {
 public:
  explicit RandomTrace(std::uint64_t seed) : random_(seed) {}

  TraceRecords records(std::size_t count, std::uint64_t max_objects) {
    TraceRecords trace;
    while (trace.all.size() < count) {
      if (below(3) == 0) {
        trace.event(event());
      } else {
        trace.epoch(epoch(below(max_objects + 1)));
      }
    }
    return trace;
  }

 private:
  std::uint32_t below(std::uint64_t bound) { return static_cast<std::uint32_t>(random_() % bound); }
  std::uint64_t any_magnitude() {
    const std::uint32_t shift = below(64);
    return random_() >> shift;
  }

  // Near and far targets are encoded differently, so both must be common.
  ObjectId target() {
    const std::uint64_t ids = slot_counts_.size();
    if (below(8) == 0) return ObjectId{below(2)};
    return ObjectId{ids - 1 - below(below(2) == 0 ? ids : std::min<std::uint64_t>(ids, 130))};
  }

  Object object(bool after_direct) {
    Object shape;
    shape.kind = static_cast<Kind>(below(3));
    shape.placement = static_cast<Placement>(below(after_direct ? 4 : 3));
    if (shape.placement == Placement::young_after_gap && below(3) > 0)
      shape.gap = Gap::of(Words{below(1 << 20)});
    if (shape.kind != Kind::opaque) shape.slots = below(below(50) == 0 ? 600 : 5);
    if (shape.kind == Kind::ephemeron) ++shape.slots;
    shape.size = word_size * (1 + std::max(shape.slots, 1U));
    if (below(4) == 0) shape.size += Bytes{below(5000)};
    return shape;
  }

  Epoch epoch(std::size_t objects) {
    Epoch out;
    const std::size_t earlier = slot_counts_.size();
    out.totals = {Bytes{below(3) * 4096}, below(2) == 0 ? objects : any_magnitude(),
                  any_magnitude(), Bytes{below(3) * 800}};
    while (out.objects.size() < objects) {
      const Object shape = object(!out.objects.empty() && !out.objects.back().born_young());
      out.objects.push_back(shape);
      out.totals.young_bytes += shape.size * shape.born_young();
      out.slots.resize(out.slots.size() + shape.slots);
      slot_counts_.push_back(shape.slots);
    }
    for (ObjectId& slot : out.slots) slot = target();
    for (std::uint32_t tries = below(20); tries > 0; --tries) {
      const std::uint32_t id = below(earlier);
      if (slot_counts_[id] == 0) continue;
      out.writes.push_back({ObjectId{id}, target(), below(slot_counts_[id]), below(3)});
    }
    for (std::uint32_t& count : out.totals.root_counts) count = below(3) * 100;
    for (std::uint32_t tries = below(10); tries > 0; --tries) {
      const std::uint32_t area = below(root_areas);
      const std::uint32_t count = out.totals.root_counts[area];
      if (count != 0) out.root_changes.push_back({RootArea{area}, below(count), target()});
    }
    if (below(2) == 0) add_sampling(out);
    for (std::uint32_t left = below(2) * below(4); left > 0; --left)
      out.domains.parts.push_back({below(1000), Bytes{below(1 << 20)}, below(3) * 500});
    if (!out.domains.parts.empty()) out.domains.cpus = below(3);
    return out;
  }

  void add_sampling(Epoch& epoch) {
    auto& [frames, stacks, samples] = epoch.sampling;
    for (std::uint32_t left = below(3); left > 0; --left, ++frames_)
      frames.push_back({event().name, "src/" + event().name, below(3) * 70'000, below(2) == 0});
    for (std::uint32_t left = frames_ == 0 ? 0 : below(4); left > 0; --left)
      stacks.push_back({below(frames_), below(++stacks_)});
    for (std::uint32_t left = below(4); left > 0; --left)
      samples.push_back(
          {below(epoch.objects.size() + 1), below(stacks_ + 1), Bytes{below(1 << 20)}});
  }

  Event event() {
    Event out{static_cast<EventKind>(below(static_cast<std::size_t>(last_event_kind) + 1)),
              target(), any_magnitude(), any_magnitude(), std::string(below(12), '\0')};
    for (char& c : out.name) c = static_cast<char>(below(256));
    return out;
  }

  std::mt19937_64 random_;
  std::uint32_t frames_ = 0, stacks_ = 0;
  std::vector<std::uint32_t> slot_counts_ = std::vector<std::uint32_t>(raw(ObjectId::first));
};

// Matches a function that throws a one-line Error about `place`.
inline auto fails_at(const std::string& place, const std::string& cause = "") {
  using namespace testing;
  return ThrowsMessage<Error>(
      AllOf(StartsWith(place + ": "), HasSubstr(cause), Not(HasSubstr("\n"))));
}

}  // namespace gcsim
