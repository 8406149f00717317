// Immix (Blackburn and McKinley, 2008): blocks of lines. Allocation bumps through the runs of lines
// that the last collection found empty, and sparse blocks are evacuated when that is not enough.
#pragma once

#include <bitset>
#include <numeric>

#include "heap/graph/block_pool.hpp"

namespace gcsim {

template <Meter M>
class ImmixSpace {
 public:
  ImmixSpace(Kit<M>& kit, Bytes heap) : kit_(kit), headroom_(heap / 50) {}

  [[nodiscard]] Bytes used() const { return blocks_.used(); }
  [[nodiscard]] Bytes reserved() const { return blocks_.used() + headroom_; }
  [[nodiscard]] Bytes resident() const { return blocks_.resident(); }

  void promote(Ref object) {
    move(object);
    objects_.push_back(object);
  }

  void prepare() { fragmented_ = !holes_.empty(); }
  void keep(Ref /*object*/) {}

  // Holes left over from the last collection show that they are too small to be of use.
  void release(Urgency urgency) {
    kit_.sweep(objects_);
    sweep_lines();
    if (fragmented_ || urgency != Urgency::routine) defragment();
  }

 private:
  static constexpr Bytes line_size{256};
  static constexpr std::size_t block_lines = 128;
  static constexpr Bytes block_size = line_size * block_lines;

  struct Run {
    Bytes start;
    Bytes end;
    [[nodiscard]] bool holds(Bytes size) const { return start + size <= end; }
  };

  // An object of over a line that misses the current hole goes to a clean block, and skips none.
  Address allocate(Bytes size) {
    Run& run = size > line_size && !small_.holds(size) ? overflow_ : small_;
    if (!run.holds(size) && &run == &small_ && !holes_.empty()) {
      run = holes_.back();
      holes_.pop_back();
    } else if (!run.holds(size)) {
      run.start = block_size * blocks_.take(kit_);
      run.end = run.start + block_size;
    }
    return regions::mature_start + std::exchange(run.start, run.start + size);
  }

  void move(Ref object) {
    Node& node = kit_.graph[object];
    const Address to = allocate(node.size());
    kit_.meter_copy(node, to);
    node.move_to(Space::mature, to);
  }

  void sweep_lines() {
    lines_.assign(blocks_.count(), {});
    for (const Ref object : objects_) {
      const Bytes start = BlockPool::offset_of(kit_.graph[object]);
      const Bytes last = start + kit_.graph[object].size() - Bytes{1};
      for (auto line = start.count / line_size.count; line <= last.count / line_size.count; ++line)
        lines_[line / block_lines].set(line % block_lines);
    }
    kit_.meter.count(Work::swept_line, blocks_.used().count / line_size.count);
    small_ = overflow_ = {};
    holes_.clear();
    blocks_.keep_only([&](std::uint32_t block) {
      if (lines_[block].any()) add_holes(block);
      return lines_[block].any();
    });
  }

  // The lowest comes last.
  void add_holes(std::uint32_t block) {
    for (std::size_t line = block_lines; line-- > 0;) {
      if (lines_[block][line]) continue;
      const Bytes start = block_size * block + line_size * line;
      if (line + 1 == block_lines || lines_[block][line + 1])
        holes_.push_back({start, start + line_size});
      holes_.back().start = start;
    }
  }

  // Empties the sparsest blocks into clean ones, as far as the headroom goes.
  void defragment() {
    const auto block_of = [&](Ref object) {
      return BlockPool::offset_of(kit_.graph[object]).count / block_size.count;
    };
    std::vector<Bytes> live(blocks_.count());
    for (const Ref object : objects_) live[block_of(object)] += kit_.graph[object].size();
    std::vector<std::uint32_t> order(live.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t block) { return live[block]; });
    std::vector<bool> chosen(live.size());
    Bytes moving;
    for (const std::uint32_t block : order) {
      if (live[block] > block_size / 2 || (moving += live[block]) > headroom_) break;
      chosen[block] = true;
    }
    holes_.clear();
    for (const Ref object : objects_) {
      if (chosen[block_of(object)]) move(object);
    }
    sweep_lines();
  }

  Kit<M>& kit_;
  Bytes headroom_;
  BlockPool blocks_{block_size};
  std::vector<std::bitset<block_lines>> lines_;  // marks, by block
  std::vector<Run> holes_;
  Run small_;
  Run overflow_;
  bool fragmented_ = false;
  std::vector<Ref> objects_;
};

}  // namespace gcsim
