// A trace's object graph in plain maps, traced from scratch on each question, and synthetic random
// programs to fill it. It shares no code with heap/, which it is there to check.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <random>
#include <set>
#include <vector>

#include "traces/epoch.hpp"

namespace gcsim {

using Ids = std::set<ObjectId>;

class NaiveGraph {
 public:
  struct Node {
    Object shape;
    std::vector<ObjectId> slots;
    std::uint32_t birth = 0;

    [[nodiscard]] std::uint64_t words() const { return (shape.size.count + 7) / 8; }
    [[nodiscard]] bool weak() const { return shape.kind == Kind::ephemeron; }
    [[nodiscard]] bool young_since(std::uint32_t boundary) const {
      return birth > boundary && shape.born_young() && !weak() && words() <= 257;
    }
  };

  void apply(const Epoch& epoch) {
    ++now_;
    auto slot = epoch.slots.begin();
    for (const Object& object : epoch.objects) {
      const ObjectId id = next_id();
      nodes_[id] = {object, {slot, slot + object.slots}, now_};
      slot += object.slots;
    }
    for (const Write& write : epoch.writes)
      nodes_.at(write.object).slots.at(write.slot) = write.value;
    for (std::size_t i = 0; i < root_areas; ++i) roots_[i].resize(epoch.totals.root_counts[i]);
    for (const RootChange& change : epoch.root_changes) {
      roots_[static_cast<std::size_t>(change.area)].at(change.index) = change.value;
    }
  }

  [[nodiscard]] std::uint32_t now() const { return now_; }
  [[nodiscard]] ObjectId next_id() const { return ObjectId::first + nodes_.size(); }
  [[nodiscard]] const std::map<ObjectId, Node>& nodes() const { return nodes_; }

  [[nodiscard]] Ids reachable() const { return closure({}); }

  // What a minor collection keeps of a nursery that began at `boundary`. It takes every older
  // object for a root, dead or not.
  [[nodiscard]] Ids promoted_since(std::uint32_t boundary) const {
    std::vector<ObjectId> old;
    for (const auto& [id, node] : nodes_) {
      if (!node.young_since(boundary)) old.push_back(id);
    }
    Ids kept = closure(old);
    for (const ObjectId id : old) kept.erase(id);
    return kept;
  }

  [[nodiscard]] Words words(const Ids& ids) const {
    Words total;
    for (const ObjectId id : ids) total += Words{nodes_.at(id).words()};
    return total;
  }

  static bool keys_are_in(const Node& ephemeron, const Ids& ids) {
    return std::all_of(ephemeron.slots.begin() + 1, ephemeron.slots.end(),
                       [&](ObjectId key) { return !is_object(key) || ids.contains(key); });
  }

 private:
  [[nodiscard]] Ids closure(std::vector<ObjectId> pending) const {
    for (const auto& area : roots_) pending.insert(pending.end(), area.begin(), area.end());
    Ids reached;
    std::vector<const Node*> ephemerons;
    while (!pending.empty()) {
      while (!pending.empty()) {
        const ObjectId id = pending.back();
        pending.pop_back();
        if (!is_object(id) || !reached.insert(id).second) continue;
        const Node& node = nodes_.at(id);
        if (node.weak()) {
          ephemerons.push_back(&node);
        } else {
          const bool has_referent = node.shape.kind == Kind::reference;
          pending.insert(pending.end(), node.slots.begin() + has_referent, node.slots.end());
        }
      }
      std::erase_if(ephemerons, [&](const Node* node) {
        if (!keys_are_in(*node, reached)) return false;
        pending.push_back(node->slots[0]);
        return true;
      });
    }
    return reached;
  }

  std::uint32_t now_ = 0;
  std::map<ObjectId, Node> nodes_;
  std::array<std::vector<ObjectId>, root_areas> roots_;
};

// Like a real program, it names only what it could reach when the epoch began, and newborns.
class RandomProgram {
 public:
  struct Habits {
    bool ephemerons = true;
    bool reuses_emptied_ephemerons = true;  // those that have lost a key
    bool names_the_dead = false;            // which makes the trace invalid
    bool references = false;
  };

  RandomProgram(std::uint64_t seed, Habits habits) : random_(seed), habits_(habits) {}

  [[nodiscard]] const NaiveGraph& graph() const { return graph_; }
  [[nodiscard]] const Ids& live() const { return live_; }
  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(random_() % bound); }

  const Epoch& next_epoch() {
    epoch_.clear();
    known_.assign(live_.begin(), live_.end());
    for (int i = 0; i < 10 && habits_.names_the_dead && !graph_.nodes().empty(); ++i) {
      known_.push_back(ObjectId::first + below(graph_.nodes().size()));
    }
    for (std::uint32_t count = below(30); count > 0; --count) add_object();
    for (ObjectId& slot : epoch_.slots) slot = value();
    for (std::uint32_t count = known_.empty() ? 0 : below(12); count > 0; --count) add_write();
    change_roots();
    epoch_.totals.young_bytes += word_size * below(1500);
    graph_.apply(epoch_);
    live_ = graph_.reachable();
    return epoch_;
  }

 private:
  ObjectId value() {
    const std::uint32_t choice = below(10);
    if (choice < 5 && !epoch_.objects.empty())
      return graph_.next_id() + below(epoch_.objects.size());
    if (choice < 7 && !known_.empty()) return known_[below(known_.size())];
    return below(4) == 0 ? ObjectId::foreign : ObjectId::null;
  }

  void add_object() {
    Object object;
    const std::uint32_t choice = below(10);
    if (choice < 2) {
      object.kind = Kind::opaque;
    } else if (choice == 2 && habits_.ephemerons) {
      object.kind = Kind::ephemeron;
    } else if (choice == 3 && habits_.references) {
      object.kind = Kind::reference;
    }
    if (object.kind != Kind::opaque) object.slots = 1 + below(below(60) == 0 ? 300 : 4);
    object.size = word_size * (1 + std::max(object.slots, 1U));
    if (below(3) == 0) object.size += word_size * below(below(8) == 0 ? 12'000 : 24);
    object.placement = static_cast<Placement>(below(8) == 0 ? 2 : below(2));
    if (!epoch_.objects.empty() && !epoch_.objects.back().born_young() && below(2) == 0) {
      object.placement = Placement::carved;
    }
    if (object.born_young()) epoch_.totals.young_bytes += object.size;
    epoch_.objects.push_back(object);
    epoch_.slots.resize(epoch_.slots.size() + object.slots);
  }

  // An ephemeron is rewritten whole. Whether data outlasts the replacement of a dead key depends on
  // when the collector ran, so no checker could say.
  void add_write() {
    const ObjectId id = known_[below(known_.size())];
    const NaiveGraph::Node& node = graph_.nodes().at(id);
    if (node.slots.empty()) return;
    if (!node.weak()) return epoch_.writes.push_back({id, value(), below(node.slots.size())});
    if (!habits_.reuses_emptied_ephemerons && !NaiveGraph::keys_are_in(node, live_)) return;
    for (std::uint32_t i = 0; i < node.slots.size(); ++i) epoch_.writes.push_back({id, value(), i});
  }

  void change_roots() {
    for (std::uint32_t area = 0; area < root_areas; ++area) {
      std::uint32_t& count = epoch_.totals.root_counts[area];
      if (below(4) == 0) count = below(6);
      if (count > 0 && below(2) == 0) {
        epoch_.root_changes.push_back({RootArea{area}, below(count), value()});
      }
    }
  }

  std::mt19937_64 random_;
  Habits habits_;
  NaiveGraph graph_;
  Ids live_;
  std::vector<ObjectId> known_;
  Epoch epoch_;
};

// The ids that a collector has not freed.
inline Ids held(auto& model, ObjectId end) {
  Ids ids;
  for (ObjectId id = ObjectId::first; id < end; id = id + 1) {
    if (model.holds(id)) ids.insert(id);
  }
  return ids;
}

// GCSIM_TEST_SEEDS asks for a longer search.
inline std::uint64_t seed_count(std::uint64_t usual) {
  const char* given = std::getenv("GCSIM_TEST_SEEDS");
  return given == nullptr ? usual : std::strtoull(given, nullptr, 10);
}

}  // namespace gcsim
