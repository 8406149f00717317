#include "traces/text/synth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>

#include "traces/command_line.hpp"
#include "traces/error.hpp"
#include "traces/text/epoch_builder.hpp"

namespace gcsim {
namespace {

constexpr Bytes epoch_size = to_bytes(Words{4096});
constexpr Bytes cell_size = to_bytes(Words{4});

// What a pattern can do. Each of its steps must leave the roots right, for an epoch may end there.
class Mutator {
 public:
  Mutator(const SynthOptions& options, TraceSink& sink)
      : builder_(sink), random_(options.seed), allocation_(options.allocation) {}

  // Call once after each step. Returns whether to take another.
  bool step_done() {
    const bool more = allocated_ < allocation_;
    if (!more || builder_.totals().young_bytes >= epoch_size) {
      if (root_ != recorded_root_) builder_.set_root(RootArea::stack, 0, root_);
      recorded_root_ = root_;
      builder_.end_epoch();
    }
    return more;
  }

  ObjectId allocate(const Object& object, std::initializer_list<ObjectId> slots = {}) {
    allocated_ += object.size;
    return builder_.allocate(object, slots);
  }

  ObjectId cell(std::initializer_list<ObjectId> slots) {
    return allocate({cell_size, static_cast<std::uint32_t>(slots.size())}, slots);
  }

  void dead_cell() {
    allocated_ += cell_size;
    builder_.garbage(cell_size, 1);
  }

  void write(ObjectId object, std::uint64_t slot, ObjectId value) {
    builder_.write(object, static_cast<std::uint32_t>(slot), value);
  }

  void set_root(ObjectId value) { root_ = value; }

  // The standard fixes an engine's output, but not a distribution's.
  std::uint64_t random_below(std::uint64_t bound) { return random_() % bound; }
  [[nodiscard]] Bytes allocated() const { return allocated_; }

 private:
  EpochBuilder builder_;
  std::mt19937_64 random_;
  Bytes allocation_;
  Bytes allocated_;
  ObjectId root_ = ObjectId::null;
  ObjectId recorded_root_ = ObjectId::null;
};

std::uint64_t elements(Bytes live, Bytes each) {
  return std::max<std::uint64_t>(live.count / each.count, 1);
}

// Each pattern returns the bytes that are live at its end.

Bytes garbage(Mutator& mutator, Bytes /*live*/) {
  do {
    mutator.dead_cell();
  } while (mutator.step_done());
  return Bytes{};
}

Bytes list(Mutator& mutator, Bytes /*live*/) {
  ObjectId head = ObjectId::null;
  do {
    head = mutator.cell({head});
    mutator.set_root(head);
  } while (mutator.step_done());
  return mutator.allocated();
}

// A cell that leaves keeps its link, so once one is old it gets all later ones promoted.
Bytes queue(Mutator& mutator, Bytes live) {
  const std::uint64_t capacity = elements(live, cell_size);
  ObjectId head = mutator.cell({ObjectId::null});
  ObjectId tail = head;
  mutator.set_root(head);
  while (mutator.step_done()) {
    const ObjectId cell = mutator.cell({ObjectId::null});
    mutator.write(tail, 0, cell);
    tail = cell;
    if (raw(tail) - raw(head) == capacity) head = head + 1;
    mutator.set_root(head);
  }
  return cell_size * (raw(tail) - raw(head) + 1);
}

Bytes table(Mutator& mutator, Bytes live) {
  const std::uint64_t slots = elements(live, cell_size + word_size);
  const Bytes array_size = word_size * (1 + slots);
  if (array_size > max_object_size) {
    throw UsageError("a table of {} live bytes needs an array over the limit of {} bytes",
                     live.count, max_object_size.count);
  }
  const ObjectId array = mutator.allocate(
      {array_size, static_cast<std::uint32_t>(slots), Kind::scanned, Placement::direct});
  mutator.set_root(array);
  std::uint64_t filled = 0;
  while (mutator.step_done()) {
    const std::uint64_t slot = filled < slots ? filled++ : mutator.random_below(slots);
    mutator.write(array, slot, mutator.allocate({cell_size, 0, Kind::opaque}));
  }
  return array_size + cell_size * filled;
}

// Grows to its full size in place, and from then on only by copying the path to a random node.
Bytes tree(Mutator& mutator, Bytes live) {
  const std::uint64_t size = elements(live, cell_size);
  std::vector<ObjectId> nodes{ObjectId::null};  // from 1; the children of n are 2n and 2n + 1
  const auto node = [&](std::uint64_t n) { return n < nodes.size() ? nodes[n] : ObjectId::null; };
  do {
    if (const std::uint64_t leaf = nodes.size(); leaf <= size) {
      nodes.push_back(mutator.cell({ObjectId::null, ObjectId::null}));
      if (leaf > 1) mutator.write(nodes[leaf / 2], leaf % 2, nodes[leaf]);
    } else {
      for (std::uint64_t n = 1 + mutator.random_below(size); n != 0; n /= 2) {
        nodes[n] = mutator.cell({node(2 * n), node(2 * n + 1)});
      }
    }
    mutator.set_root(nodes[1]);
  } while (mutator.step_done());
  return cell_size * (nodes.size() - 1);
}

struct Workload {
  SynthPattern pattern;
  Bytes (*run)(Mutator&, Bytes live);
};

constexpr auto workloads = std::to_array<Workload>({
    {{"garbage", "nothing survives"}, garbage},
    {{"list", "a growing list: everything survives"}, list},
    {{"queue", "a FIFO linked by writes, whose dead cells keep young ones alive"}, queue},
    {{"table", "a large array whose slots are replaced at random"}, table},
    {{"tree", "a persistent tree, updated by copying paths"}, tree},
});

}  // namespace

std::vector<SynthPattern> synth_patterns() {
  std::vector<SynthPattern> patterns;
  patterns.reserve(workloads.size());
  for (const Workload& workload : workloads) patterns.push_back(workload.pattern);
  return patterns;
}

TraceHeader synth_header(const SynthOptions& options) {
  TraceHeader header{
      .runtime = "synthetic",
      .command = {options.pattern, fmt::format("allocation={}", options.allocation.count),
                  fmt::format("live={}", options.live.count),
                  fmt::format("seed={}", options.seed)}};
  screen_command(header.command, header.arguments_digest, Arguments::keep);
  return header;
}

SynthAnswers synthesize(const SynthOptions& options, TraceSink& sink) {
  if (options.allocation == Bytes{}) throw UsageError("the allocation must be more than 0 bytes");
  std::vector<std::string_view> names;
  for (const auto& [pattern, run] : workloads) {
    if (pattern.name == options.pattern) {
      Mutator mutator(options, sink);
      const Bytes live = run(mutator, std::min(options.live, options.allocation));
      return {mutator.allocated(), live};
    }
    names.push_back(pattern.name);
  }
  throw UsageError("unknown pattern {:?}; use one of {}", options.pattern, fmt::join(names, ", "));
}

}  // namespace gcsim
