// Remembers pointers from old objects to young ones. The three barriers find the same pointers, and
// differ in what it costs to log them and to look for them.
#pragma once

#include <vector>

#include "heap/graph/object_graph.hpp"
#include "heap/meter.hpp"

namespace gcsim {

enum class Logging : std::uint8_t { slot, object, card, none };

template <Meter M>
class Barrier {
 public:
  Barrier(ObjectGraph& graph, M& meter) : graph_(graph), meter_(meter) {}

  void choose(Logging logging) { logging_ = logging; }
  [[nodiscard]] bool is_on() const { return logging_ != Logging::none; }

  // The program replaced `previous` in a slot of an old object.
  void stored(Ref object, std::uint32_t slot, Ref previous) {
    const bool crosses = graph_.is_young(graph_.slots(object)[slot]);
    if (crosses && !graph_.is_young(previous)) slots_.push_back({object, slot});
    if (crosses || logging_ != Logging::slot) log(object, slot, Activity::barrier);
  }

  // The collector left such a pointer behind.
  void remember(Ref object, std::uint32_t slot) {
    slots_.push_back({object, slot});
    log(object, slot, Activity::promotion);
  }

  // Visits each remembered slot, and forgets it. `old` is the size of what the cards cover.
  template <class Visit>
  [[gnu::flatten]] void drain(Bytes old, Visit visit) {
    meter_search(old);
    scanning_.swap(slots_);
    clear();
    for (std::size_t i = 0; i < scanning_.size(); ++i) {
      if (i + 16 < scanning_.size()) {
        const Slot far = scanning_[i + 16];
        const Slot near = scanning_[i + 8];
        graph_.prefetch(far.object);
        graph_.prefetch(far.object, far.index);
        graph_.prefetch(graph_.slots(near.object)[near.index]);
      }
      visit(scanning_[i].object, scanning_[i].index);
    }
  }

  // Forgets the slots of other objects. Not for an object barrier.
  template <class Wanted>
  void retain(Wanted wanted) {
    std::erase_if(slots_, [&](Slot it) { return !wanted(it.object); });
  }

  void clear() {
    slots_.clear();
    for (const Ref object : objects_) graph_[object].logged = false;
    for (const std::uint32_t card : cards_) dirty_[card] = false;
    objects_.clear();
    cards_.clear();
    entries_ = 0;
  }

 private:
  static constexpr Bytes card_size{512};

  struct Slot {
    Ref object;
    std::uint32_t index;
  };

  void log(Ref object, std::uint32_t slot, Activity activity) {
    Node& node = graph_[object];
    if (logging_ == Logging::card) {
      const auto card = static_cast<std::uint32_t>(raw(node.address(slot)) / card_size.count);
      meter_.store(activity, layout::remembered_set + Bytes{card});
      if (card >= dirty_.size()) dirty_.resize(card + std::size_t{card} / 8 + 1);
      if (!dirty_[card]) cards_.push_back(card);
      dirty_[card] = true;
    } else if (logging_ == Logging::slot || !node.logged) {
      meter_.store(activity, layout::remembered_set + Bytes{4} * (entries_++ % (1 << 28)));
      if (logging_ == Logging::object) objects_.push_back(object);
      node.logged = logging_ == Logging::object;
    }
  }

  void meter_search(Bytes old) {
    constexpr Activity activity = Activity::promotion;
    const Bytes table = logging_ == Logging::card ? old / card_size.count : Bytes{4} * entries_;
    meter_.load(activity, layout::remembered_set, std::min(table, Bytes{1 << 30}));
    meter_.count(Work::remembered_slot, logging_ == Logging::card ? slots_.size() : entries_);
    if (logging_ == Logging::card) meter_.count(Work::scanned_card, table.count);
    meter_.count(Work::dirty_card, cards_.size());
    if (M::sees_memory) std::ranges::sort(cards_);
    for (const std::uint32_t card : cards_)
      meter_.load(activity, Address{card_size.count * card}, card_size);
    for (const Ref object : objects_) {
      meter_.count(Work::promoted_field, graph_[object].slots);
      meter_.load(activity, graph_[object].address(), graph_[object].size());
    }
    if (!M::sees_memory || logging_ != Logging::slot) return;
    for (const auto [object, slot] : slots_) meter_.load(activity, graph_[object].address(slot));
  }

  ObjectGraph& graph_;
  M& meter_;
  Logging logging_ = Logging::none;
  std::vector<Slot> slots_;
  std::vector<Slot> scanning_;
  std::uint64_t entries_ = 0;
  std::vector<Ref> objects_;
  std::vector<std::uint32_t> cards_;
  std::vector<bool> dirty_;
};

}  // namespace gcsim
