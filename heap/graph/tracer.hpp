// Finds what is reachable, in the young generation or in the whole heap. The caller says what
// becomes of each object that is found.
//
// Note [marks]. Marks are never cleared. Each kind of trace alternates between two values of its
// own, and visits every object that the next of its kind could, so a stale mark never matches.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "heap/graph/barrier.hpp"

namespace gcsim {

// What a young collection makes of a weak object that it has just promoted.
enum class PromotedWeakness : std::uint8_t { still_weak, strong };

template <Meter M>
class Tracer {
 public:
  Tracer(ObjectGraph& graph, M& meter, Barrier<M>& barrier)
      : graph_(graph), meter_(meter), barrier_(barrier) {}

  // Breadth first, from the roots and then the remembered slots. `keep` gets each young survivor.
  template <class Keep>
  void trace_young(Bytes old, PromotedWeakness weakness, Keep keep) {
    mark_ = young_mark_ ^= 1;
    weakness_ = weakness;
    Roots& roots = graph_.roots();
    meter_roots(Activity::roots);
    for (std::size_t i = 0; i < root_areas; ++i) {
      for (const Ref& root : roots.take_changed(RootArea(i))) {
        if (!graph_.is_young(root)) continue;
        meter_.count(Work::minor_root, 1);
        reach<true>(root, keep);
        if (graph_.is_young(root)) roots.keep_changed(RootArea(i), root);
      }
    }
    barrier_.drain(old, [&](Ref object, std::uint32_t slot) { follow<true>(object, slot, keep); });
    finish<true>(keep);
  }

  // Nearly depth first. A caller that leaves objects young must then remember the pointers to them.
  template <class Keep>
  void trace_all(Keep keep) {
    barrier_.clear();
    mark_all(keep);
  }

  // The same, for a caller that moves nothing.
  void trace_snapshot() {
    auto stay = [](Ref) {};
    mark_all(stay);
    barrier_.retain([&](Ref object) { return is_marked(object); });
  }

  // See Collector::stand_in_for_cleaners.
  void drop_payloads() { drops_payloads_ = true; }

  void clear_soft_references(bool clears) { clears_soft_ = clears; }

  // Whether the latest trace was of the whole heap.
  [[nodiscard]] bool traced_all() const { return mark_ == full_mark_; }
  // By the latest trace.
  [[nodiscard]] bool is_marked(Ref object) const { return graph_[object].mark == mark_; }

 private:
  static constexpr std::size_t few_payloads = 8;

  template <class Keep>
  void mark_all(Keep& keep) {
    mark_ = full_mark_ ^= 1;
    meter_roots(Activity::marking);
    graph_.roots().for_each([&](Ref root) {
      meter_.count(Work::major_root, 1);
      reach<false>(root, keep);
    });
    finish<false>(keep);
  }

  void meter_roots(Activity activity) {
    const Bytes depth = graph_.roots().stack_depth();
    meter_.count(Work::stack_word, to_words(depth).count);
    meter_.load(activity, layout::roots, std::min(depth, Bytes{1 << 30}));
  }

  template <bool Young>
  bool is_dead(Ref value) {
    return is_object(value) && (!Young || graph_[value].is_young()) && !is_marked(value);
  }

  template <bool Young, class Keep>
  void reach(Ref value, Keep& keep) {
    if (!is_object(value)) return;
    Node& node = graph_[value];
    if (Young && !node.is_young()) return;
    meter_.count(Young ? Work::young_pointer : Work::marked_pointer, 1);
    meter_.store(Young ? Activity::promotion : Activity::marking, node.address());
    if (std::exchange(node.mark, mark_) == mark_) return;
    meter_.count(Work::marked_object, !Young);
    meter_.count(Work::marked_word, Young ? 0 : to_words(node.size()).count);
    keep(value);
    if (node.slots > 0) grey_.push_back(value);
  }

  template <bool Young, class Keep>
  void follow(Ref object, std::uint32_t slot, Keep& keep) {
    const Ref value = graph_.slots(object)[slot];
    reach<Young>(value, keep);
    if (Young && !graph_[object].is_young() && graph_.is_young(value))
      barrier_.remember(object, slot);
  }

  template <bool Young, class Keep>
  void scan(Ref object, Keep& keep) {
    const Node& node = graph_[object];
    meter_.count(Young ? Work::promoted_field : Work::marked_field, node.slots);
    meter_.load(Young ? Activity::promotion : Activity::marking, node.address(), node.size());
    std::uint32_t slot = 0;
    if (node.kind >= Kind::ephemeron &&
        (!Young || node.is_young() || weakness_ == PromotedWeakness::still_weak)) [[unlikely]] {
      weak_.push_back(object);
      slot = node.kind == Kind::ephemeron ? node.slots : 1;
      if (drops_payloads_ && node.kind == Kind::reference &&
          is_dead<Young>(graph_.slots(object)[0])) {
        waiting_.push_back(object);
        for (; slot < node.slots; ++slot) {
          if (!is_payload(graph_.slots(object)[slot])) follow<Young>(object, slot, keep);
        }
      }
    } else if (!Young && clears_soft_ && node.soft) [[unlikely]] {
      weak_.push_back(object);
      slot = 1;
    }
    for (; slot < node.slots; ++slot) follow<Young>(object, slot, keep);
  }

  template <bool Young, class Keep>
  [[gnu::flatten, gnu::noinline]] void drain(Keep& keep) {
    // The host waits on memory unless the targets of the next few objects are on their way.
    constexpr std::size_t ahead = 8;
    if constexpr (Young) {
      for (std::size_t i = 0, fetched = 0; i < grey_.size(); ++i) {
        for (; fetched < std::min(i + ahead, grey_.size()); ++fetched)
          graph_.prefetch_targets(grey_[fetched]);
        if (i + 3 * ahead < grey_.size()) graph_.prefetch_node(grey_[i + 3 * ahead]);
        scan<Young>(grey_[i], keep);
      }
      grey_.clear();
    } else {
      std::array<Ref, ahead> queue{};
      for (std::size_t in = 0, out = 0; in > out || !grey_.empty();) {
        for (; in < out + ahead && !grey_.empty(); grey_.pop_back())
          graph_.prefetch_targets(queue[in++ % ahead] = grey_.back());
        scan<Young>(queue[out++ % ahead], keep);
      }
    }
  }

  // What a reference holds besides its referent and its links to other references.
  bool is_payload(Ref value) { return is_object(value) && graph_[value].kind != Kind::reference; }

  // Follows the payloads of the waiting references that are `due`. Returns whether any was.
  template <bool Young, class Keep, class Due>
  bool follow_payloads(Keep& keep, Due due) {
    return std::erase_if(waiting_, [&](Ref object) {
             if (!due(object)) return false;
             for (std::uint32_t slot = 1; slot < graph_[object].slots; ++slot) {
               if (is_payload(graph_.slots(object)[slot])) follow<Young>(object, slot, keep);
             }
             return true;
           }) > 0;
  }

  // What only cleared references hold survives this collection, and is then taken apart.
  template <bool Young, class Keep>
  void release_payloads(Keep& keep) {
    std::vector<Ref> released = waiting_;
    std::function keep_once = [&](Ref object) {
      keep(object);
      released.push_back(object);
    };
    while (follow_payloads<Young>(keep_once, [](Ref) { return true; })) drain<Young>(keep_once);
    std::vector<Ref> held;
    for (const Ref object : released) {
      for (Ref& slot : graph_.slots(object).subspan(graph_[object].kind == Kind::reference)) {
        if (is_payload(slot)) held.push_back(std::exchange(slot, null_ref));
      }
    }
    if (Young && released.size() > few_payloads) reset_pooled(std::move(held));
  }

  // An old object that just one of many payloads held was lent to it from a pool, as ZipFile lends
  // inflaters. Its cleaner hands it back without the young objects that it gained meanwhile.
  void reset_pooled(std::vector<Ref> held) {
    std::erase_if(held, [&](Ref it) { return graph_.is_young(it); });
    std::ranges::sort(held);
    for (std::size_t i = 0; i < held.size(); ++i) {
      if ((i > 0 && held[i - 1] == held[i]) || (i + 1 < held.size() && held[i + 1] == held[i]))
        continue;
      for (Ref& slot : graph_.slots(held[i])) {
        if (is_payload(slot) && graph_.is_young(slot)) slot = null_ref;
      }
    }
  }

  // Marks the data of ephemerons whose keys are all alive, to a fixed point. Then clears the weak
  // slots whose targets are dead.
  template <bool Young, class Keep>
  void close(Keep& keep) {
    const auto dead = [&](Ref value) { return is_dead<Young>(value); };
    for (bool progress = true; std::exchange(progress, false);) {
      drain<Young>(keep);
      progress = follow_payloads<Young>(keep, [&](Ref it) { return !dead(graph_.slots(it)[0]); });
      for (const Ref object : weak_) {
        const std::span<Ref> slots = graph_.slots(object);
        if (graph_[object].kind != Kind::ephemeron || !dead(slots[0])) continue;
        if (std::ranges::any_of(slots.subspan(1), dead)) continue;
        reach<Young>(slots[0], keep);
        progress = true;
      }
    }
    release_payloads<Young>(keep);
    for (const Ref object : weak_) {
      std::span<Ref> slots = graph_.slots(object);
      if (graph_[object].kind != Kind::ephemeron) slots = slots.first(1);
      meter_.count(Work::weak_slot, slots.size());
      for (Ref& slot : slots) {
        if (dead(slot)) slot = slots[0] = null_ref;
      }
    }
    weak_.clear();
  }

  template <bool Young, class Keep>
  void finish(Keep& keep) {
    close<Young>(keep);
    std::vector<Ref>& finalisable = graph_.finalisable();
    const auto revived = std::partition(finalisable.begin(), finalisable.end(),
                                        [&](Ref object) { return !is_dead<Young>(object); });
    std::for_each(revived, finalisable.end(), [&](Ref object) { reach<Young>(object, keep); });
    finalisable.erase(revived, finalisable.end());
    close<Young>(keep);
  }

  ObjectGraph& graph_;
  M& meter_;
  Barrier<M>& barrier_;
  PromotedWeakness weakness_{};
  bool drops_payloads_ = false;
  bool clears_soft_ = false;
  std::uint8_t young_mark_ = 2;  // a newborn's is zero
  std::uint8_t full_mark_ = 4;
  std::uint8_t mark_ = 1;
  std::vector<Ref> grey_;
  std::vector<Ref> weak_;
  std::vector<Ref> waiting_;  // references whose payloads depend on their referents' fate
};

}  // namespace gcsim
