// Segregated free lists. Each block holds cells of one size class, and objects never move.
#pragma once

#include <bit>

#include "heap/graph/block_pool.hpp"

namespace gcsim {

template <Meter M>
class MarkSweepSpace {
 public:
  // A heap with no room for a block of each class is counted to the byte, as TraceFileSim does.
  MarkSweepSpace(Kit<M>& kit, Bytes heap) : kit_(kit), by_the_byte_(heap < Bytes{1 << 20}) {}

  static constexpr std::uint64_t cost_of_a_byte = 1;
  [[nodiscard]] Bytes used() const { return used_; }
  // A trace does not give the sizes of what dies within its epoch, so that fits any free cell.
  [[nodiscard]] Bytes reserved() const {
    return by_the_byte_ ? used_ : std::max(used_, blocks_.used());
  }
  // Blocks that were taken in excess could not be given back, so they are counted beforehand.
  [[nodiscard]] Bytes reserved_with(Demand demand) const {
    if (by_the_byte_) return used_ + demand.bump;
    return std::max(used_ + demand.bump, blocks_.used() + new_blocks_for(demand.objects));
  }
  [[nodiscard]] Bytes resident() const { return std::max(blocks_.resident(), peak_); }

  void consume(Bytes bytes) {
    peak_ = std::max(peak_, used_ += bytes);
    kit_.meter.allocate_below(regions::mature_start + used_, bytes);
  }

  void place(Ref object, Bytes /*gap*/) {
    Node& node = kit_.graph[object];
    used_ += cost_of(node) - Bytes{node.bytes};
    node.move_to(Space::mature, take_cell(node));
    objects_.push_back(object);
  }

  void promote(Ref object) {
    Node& node = kit_.graph[object];
    const Address cell = take_cell(node);
    kit_.meter_copy(node, cell);
    node.move_to(Space::mature, cell);
    used_ += cost_of(node);
    objects_.push_back(object);
  }

  void prepare() {}
  void keep(Ref /*object*/) {}

  void release(Urgency /*urgency*/) {
    const std::size_t before = objects_.size();
    kit_.sweep(objects_);
    kit_.meter.count(Work::swept_live_block, objects_.size());
    kit_.meter.count(Work::swept_dead_block, before - objects_.size());
    kit_.meter.load(Activity::sweeping, regions::mature_start, reserved());
    rebuild_free_lists();
  }

 private:
  static constexpr Bytes block_size{16 << 10};
  static constexpr std::size_t classes = to_words(regions::largest_small_object).count + 1;

  // Steps of a word up to 64 bytes, and then four to an octave.
  static Bytes cell_size(Bytes size) {
    const std::uint64_t step = std::max<std::uint64_t>(8, std::bit_floor(size.count - 1) / 4);
    return (size + Bytes{step - 1}) / step * step;
  }

  [[nodiscard]] Bytes cost_of(const Node& node) const {
    return by_the_byte_ ? Bytes{node.bytes} : cell_size(node.size());
  }

  [[nodiscard]] Bytes new_blocks_for(std::span<const Object> objects) const {
    std::array<std::uint32_t, classes> wanted{};
    Bytes blocks;
    for (const Object& object : objects) {
      if (object.size > regions::largest_small_object) continue;
      const std::uint64_t words = to_words(cell_size(object.size)).count;
      const std::size_t earlier = wanted[words]++;
      if (earlier < free_[words].size()) continue;
      if ((earlier - free_[words].size()) % (to_words(block_size).count / words) == 0)
        blocks += block_size;
    }
    return blocks;
  }

  Address take_cell(const Node& node) {
    const Bytes size = cell_size(node.size());
    std::vector<Bytes>& cells = free_[to_words(size).count];
    kit_.meter.count(Work::exact_fit, 1);
    if (cells.empty()) add_cells(blocks_.take(kit_), size, [](Bytes) { return true; });
    const Bytes offset = cells.back();
    cells.pop_back();
    return regions::mature_start + offset;
  }

  template <class IsFree>
  void add_cells(std::uint32_t block, Bytes size, IsFree is_free) {
    for (std::uint64_t cell = block_size.count / size.count; cell-- > 0;) {
      const Bytes offset = block_size * block + size * cell;
      if (is_free(offset)) free_[to_words(size).count].push_back(offset);
    }
  }

  void rebuild_free_lists() {
    std::vector<bool> taken(to_words(block_size * blocks_.count()).count);
    std::vector<Bytes> cell_sizes(blocks_.count());
    used_ = Bytes{};
    for (const Ref object : objects_) {
      const Node& node = kit_.graph[object];
      const Bytes offset = BlockPool::offset_of(node);
      taken[to_words(offset).count] = true;
      cell_sizes[offset.count / block_size.count] = cell_size(node.size());
      used_ += cost_of(node);
    }
    for (std::vector<Bytes>& cells : free_) cells.clear();
    blocks_.keep_only([&](std::uint32_t block) {
      if (cell_sizes[block] == Bytes{}) return false;
      add_cells(block, cell_sizes[block], [&](Bytes at) { return !taken[to_words(at).count]; });
      return true;
    });
  }

  Kit<M>& kit_;
  bool by_the_byte_;
  BlockPool blocks_{block_size};
  // Offsets of free cells, by their size in words.
  std::vector<std::vector<Bytes>> free_{classes};
  std::vector<Ref> objects_;
  Bytes used_;
  Bytes peak_;
};

}  // namespace gcsim
