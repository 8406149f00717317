#include "analysis/census.hpp"

#include <fmt/format.h>

#include <bit>

#include "analysis/format.hpp"
#include "heap/lifetimes.hpp"
#include "heap/models.hpp"
#include "traces/json_file.hpp"
#include "traces/text_names.hpp"

namespace gcsim {
namespace {

// Below a recording's epoch, ages cannot be told apart.
constexpr int youngest_age_bits = 15;

class CensusTaker final : public TraceSink {
 public:
  explicit CensusTaker(const TraceHeader& header) {
    if (default_model(header).is_plan()) lifetimes_.take_objects_as_recorded();
  }

  void epoch(const Epoch& epoch) override {
    clock_.push_back(clock_.back() + epoch.totals.young_bytes);
    live_change_.push_back(0);
    census_.young_objects += epoch.totals.young_objects;
    census_.barriers += epoch.totals.barriers;
    census_.writes += epoch.writes.size();
    census_.root_changes += epoch.root_changes.size();
    census_.deepest_stack = std::max(census_.deepest_stack, epoch.totals.stack_depth);
    for (const Object& object : epoch.objects) {
      Census::SizeClass& size = sizes_[std::bit_width(object.size.count - 1)];
      ++size.objects;
      size.bytes += object.size;
      census_.direct_objects += !object.born_young();
    }
    lifetimes_.epoch(epoch);
  }

  void event(const Event& event) override {
    ++census_.events[std::string(text::event_names[ordinal(event.kind)])];
    if (event.kind == EventKind::off_heap) census_.off_heap += Bytes{event.amount};
  }

  Census finish() {
    lifetimes_.finish();
    for (std::size_t bits = 0; bits < sizes_.size(); ++bits) {
      if (sizes_[bits].objects > 0) census_.sizes[std::uint64_t{1} << bits] = sizes_[bits];
    }
    Bytes live;
    for (const std::uint64_t change : live_change_) {
      census_.peak_live = std::max(census_.peak_live, live += Bytes{change});
    }
    census_.live_at_end = live;
    for (int bits = youngest_age_bits; Bytes{std::uint64_t{1} << bits} < clock_.back(); bits += 2) {
      const Bytes older = std::reduce(by_age_.begin() + bits + 1, by_age_.end());
      census_.survival.push_back(
          {Bytes{std::uint64_t{1} << bits}, older.real() / clock_.back().real()});
    }
    return census_;
  }

 private:
  void add(const Life& life) {
    const Bytes size = to_bytes(Words{life.words});
    live_change_[life.birth] += size.count;
    if (life.death != Life::forever) live_change_[life.death] -= size.count;
    if (!life.young) return;
    const std::size_t bits = life.death == Life::forever
                                 ? by_age_.size() - 1
                                 : std::bit_width((clock_[life.death] - clock_[life.birth]).count);
    by_age_[bits] += size;
  }

  Census census_;
  std::vector<Bytes> clock_{Bytes{}};          // at each boundary
  std::vector<std::uint64_t> live_change_{0};  // likewise; decreases wrap around
  std::array<Census::SizeClass, 64> sizes_{};
  std::array<Bytes, 65> by_age_{};
  Lifetimes lifetimes_{[this](std::span<const Life> lives) {
    for (const Life& life : lives) add(life);
  }};
};

std::string overview(const TraceFile& trace, const Census& census) {
  const TraceSummary& summary = trace.summary();
  const auto count = [](std::uint64_t n) { return format_count(static_cast<double>(n)); };
  const auto bytes = [](Bytes size) { return format_bytes(size.real()); };
  std::vector<std::string> settings;
  for (const auto& [name, value] : trace.header().settings)
    settings.push_back(fmt::format("{}={}", name, value));
  std::vector<std::string> events;
  for (const auto& [name, times] : census.events) events.push_back(name + ' ' + count(times));

  Table table("ll");
  table.add({"Runtime", format_command({trace.header().runtime})});
  table.add({"Command", format_command(trace.header().command)});
  table.add({"Arguments' digest", printable(trace.header().arguments_digest)});
  table.add({"Settings at start", format_command({fmt::format("{}", fmt::join(settings, ","))})});
  table.add({"File", fmt::format("{}, {} epochs{}", bytes(trace.file_size()), count(summary.epochs),
                                 summary.ending.complete ? "" : ", incomplete")});
  table.add({"Allocated young", fmt::format("{} in {} objects", bytes(summary.young_bytes),
                                            count(census.young_objects))});
  table.add({"Allocated old", fmt::format("{} in {} objects", bytes(summary.direct_bytes),
                                          count(census.direct_objects))});
  table.add({"Allocated off-heap", bytes(census.off_heap)});
  table.add({"Reachable", fmt::format("{} at most, {} at the end", bytes(census.peak_live),
                                      bytes(census.live_at_end))});
  table.add({"Writes", fmt::format("{} barrier calls, {} changes to older objects, {} to roots",
                                   count(census.barriers), count(census.writes),
                                   count(census.root_changes))});
  table.add({"Deepest stack", bytes(census.deepest_stack)});
  table.add({"Events", events.empty() ? "none" : fmt::format("{}", fmt::join(events, ", "))});
  return table.text();
}

}  // namespace

Census take_census(const TraceFile& trace, const Progress& progress) {
  CensusTaker taker(trace.header());
  trace.read(taker, progress);
  return taker.finish();
}

Json to_json(const TraceFile& trace, const Census& census) {
  const TraceSummary& summary = trace.summary();
  Json out{{"schema", 1},
           {"kind", "trace"},
           {"runtime", trace.header().runtime},
           {"command", trace.header().command},
           {"arguments_digest", trace.header().arguments_digest},
           {"settings", trace.header().settings},
           {"complete", summary.ending.complete},
           {"file_bytes", trace.file_size().count},
           {"epochs", summary.epochs},
           {"allocated_bytes", (summary.young_bytes + summary.direct_bytes).count},
           {"direct_bytes", summary.direct_bytes.count},
           {"off_heap_bytes", census.off_heap.count},
           {"objects", census.young_objects + census.direct_objects},
           {"peak_live_bytes", census.peak_live.count},
           {"final_live_bytes", census.live_at_end.count},
           {"barriers", census.barriers},
           {"writes", census.writes},
           {"root_changes", census.root_changes},
           {"deepest_stack_bytes", census.deepest_stack.count},
           {"events", census.events},
           {"sizes", Json::array()},
           {"survival", Json::array()},
           {"warnings", summary.ending.warnings}};
  for (const auto& [limit, size] : census.sizes) {
    out["sizes"].push_back(
        {{"up_to_bytes", limit}, {"objects", size.objects}, {"bytes", size.bytes.count}});
  }
  for (const auto& [age, share] : census.survival) {
    out["survival"].push_back({{"age_bytes", age.count}, {"share", share}});
  }
  return out;
}

std::string report(const TraceFile& trace, const Census& census) {
  Table sizes("rrr");
  sizes.add({"Size up to", "objects", "bytes"});
  for (const auto& [limit, size] : census.sizes) {
    sizes.add({format_bytes(static_cast<double>(limit)),
               format_count(static_cast<double>(size.objects)), format_bytes(size.bytes.real())});
  }
  Table survival("rr");
  survival.add({"Age", "young bytes still reachable"});
  for (const auto& [age, share] : census.survival)
    survival.add({format_bytes(age.real()), format_share(share)});
  return fmt::format("{}\nObjects that outlive their epoch or start old:\n{}\n{}",
                     overview(trace, census), sizes.text(), survival.text());
}

}  // namespace gcsim
