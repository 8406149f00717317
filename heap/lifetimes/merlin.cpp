#include "heap/lifetimes/merlin.hpp"

#include <algorithm>

#include "traces/error.hpp"

namespace gcsim {

void Lifetimes::epoch(const Epoch& epoch) {
  if (++now_ == Life::forever) throw Error("there are more than {} epochs", Life::forever - 1);
  add_objects(epoch);
  for (const Write& write : epoch.writes) apply(write);
  for (std::size_t area = 0; area < root_areas; ++area) {
    const std::span<Ref> roots = roots_[static_cast<RootArea>(area)];
    for (std::size_t i = epoch.totals.root_counts[area]; i < roots.size(); ++i) lose(roots[i]);
  }
  for (const RootChange& change : epoch.root_changes) {
    const std::span<Ref> roots = roots_[change.area];
    if (change.index < roots.size()) lose(roots[change.index]);
  }
  roots_.update(epoch, names_);
  if (raw(end_) >= collect_at_) collect();
}

// An object with a finaliser is promoted whether it lives or not.
void Lifetimes::event(const Event& event) {
  if (event.kind != EventKind::finaliser) return;
  if (const Ref node = names_.peek(event.object); node >= first_node) set(node, anchor, 0);
}

void Lifetimes::finish() {
  collect();
  dead_.clear();
  for_each_node([&](Ref node) {
    set(node, stamp, Life::forever);
    dead_.push_back(node);
  });
  report(dead_);
}

std::size_t Lifetimes::watch(ObjectId id) {
  if (const Ref node = names_.peek(id); node >= first_node)
    watching_.emplace_back(node, watched_.size());
  watched_.push_back({});
  return watched_.size() - 1;
}

void Lifetimes::add_objects(const Epoch& epoch) {
  const std::size_t cells = raw(end_) + fields * epoch.objects.size() + epoch.slots.size();
  if (cells > raw(cells_.end())) throw Error("the live heap is too large to analyse");
  Ref node = std::exchange(end_, static_cast<Ref>(cells));
  Ref* const places = names_.add(epoch.objects.size());
  Ref* next_place = places;
  for (const Object& object : epoch.objects) {
    const bool young = rules_.as_recorded ? object.born_young() : starts_young(object);
    *next_place++ = node;
    set(node, shape, object.slots << 2 | young << 1 | (object.kind == Kind::ephemeron));
    set(node, size, rules_.as_recorded ? to_words(object.size).count : words_of(object));
    set(node, birth, now_);
    set(node, stamp, now_);
    set(node, anchor, young ? now_ : 0);
    place_of(node) = null_ref;
    if (object.kind == Kind::ephemeron) ephemerons_.push_back(node);
    node += fields + object.slots;
  }
  const ObjectId* id = epoch.slots.data();
  for (const Ref object : std::span(places, next_place)) {
    for (Ref& slot : slots(object)) slot = names_.peek(*id++);
    for (std::size_t i = 0; is_ephemeron(object) && i < slots(object).size(); ++i)
      hold_weakly(object, i);
  }
}

void Lifetimes::apply(const Write& write) {
  const Ref node = names_.peek(write.object);
  if (node < first_node || write.slot >= slots(node).size()) return;
  const Ref previous = std::exchange(slots(node)[write.slot], names_.peek(write.value));
  if (!is_ephemeron(node) || write.slot == 0) lose(previous);
  if (is_ephemeron(node)) hold_weakly(node, write.slot);
}

void Lifetimes::collect() {
  mark();
  dead_.clear();
  Ref next = first_node;
  for_each_node([&](Ref node) {
    if (!is_live(node)) return dead_.push_back(node);
    place_of(node) = std::exchange(next, next + (after(node) - node));
  });
  date_deaths();
  for (const Ref node : dead_) spread_anchor(node);
  report(dead_);
  compact(next);
  // Room in proportion to the live nodes keeps the tracing in proportion to the allocation. A large
  // heap gets less, since memory is then what a user runs out of.
  constexpr std::size_t plenty = 6 << 20;
  const std::size_t live = raw(end_);
  collect_at_ = live + std::max({least_batch_, std::min(2 * live, plenty), live / 3});
}

void Lifetimes::mark() {
  place_of(null_ref) = place_of(foreign_ref) = foreign_ref;
  roots_.for_each([&](Ref root) { mark_from(root); });
  for (bool progress = true; std::exchange(progress, false);) {
    for (const Ref node : ephemerons_) {
      const std::span<Ref> weak = slots(node);
      if (!is_live(node) || is_live(weak[0])) continue;
      if (!std::ranges::all_of(weak.subspan(1), [&](Ref key) { return is_live(key); })) continue;
      mark_from(weak[0]);
      progress = true;
    }
  }
}

void Lifetimes::mark_from(Ref root) {
  const auto reach = [&](Ref node) {
    if (std::exchange(place_of(node), foreign_ref) == null_ref) stack_.push_back(node);
  };
  for (reach(root); !stack_.empty();) {
    const Ref node = stack_.back();
    stack_.pop_back();
    std::ranges::for_each(strong_slots(node), reach);
  }
}

// Latest stamps go first, so each object is dated once.
void Lifetimes::date_deaths() {
  std::vector<std::uint64_t> stamped;
  for (const Ref node : dead_) {
    if (get(node, stamp) != get(node, birth)) {
      stamped.push_back(std::uint64_t{get(node, stamp)} << 32 | raw(node));
    }
  }
  std::ranges::sort(stamped, std::greater());
  for (const std::uint64_t entry : stamped) {
    if (get(static_cast<Ref>(entry), stamp) == entry >> 32) spread_stamp(static_cast<Ref>(entry));
  }
  // What is left was unreachable at birth, yet its referents lived until then.
  std::for_each(dead_.rbegin(), dead_.rend(), [&](Ref node) {
    if (get(node, stamp) == get(node, birth)) spread_stamp(node);
  });
  date_ephemeron_data();
}

// Data lasts until the first of its ephemeron and its keys dies.
void Lifetimes::date_ephemeron_data() {
  const auto death = [&](Ref node) { return is_live(node) ? Life::forever : get(node, stamp); };
  for (bool progress = true; std::exchange(progress, false);) {
    for (const Ref node : ephemerons_) {
      const std::span<Ref> weak = slots(node);
      if (is_live(weak[0])) continue;
      std::uint32_t until = death(node);
      for (const Ref key : weak.subspan(1)) until = std::min(until, death(key));
      if (until <= death(weak[0])) continue;
      set(weak[0], stamp, until);
      spread_stamp(weak[0]);
      progress = true;
    }
  }
}

void Lifetimes::spread_stamp(Ref from) {
  const std::uint32_t time = get(from, stamp);
  for (stack_.push_back(from); !stack_.empty();) {
    const Ref node = stack_.back();
    stack_.pop_back();
    for (const Ref child : strong_slots(node)) {
      if (is_live(child) || get(child, stamp) >= time) continue;
      set(child, stamp, time);
      stack_.push_back(child);
    }
  }
}

// A dead object's slots are final, so its anchor holds for a live child too. That child's own
// slots may still change, so it passes the anchor on only when it dies.
void Lifetimes::spread_anchor(Ref from) {
  const std::uint32_t time = get(from, anchor);
  for (Ref node = from;;) {
    for (const Ref child : strong_slots(node)) {
      if (child < first_node || get(child, anchor) <= time) continue;
      set(child, anchor, time);
      if (!is_live(child)) stack_.push_back(child);
    }
    if (stack_.empty()) return;
    node = stack_.back();
    stack_.pop_back();
  }
}

Life Lifetimes::life_of(Ref node) {
  const std::span<Ref> strong = strong_slots(node);
  return {get(node, birth),
          get(node, stamp),
          get(node, anchor),
          get(node, size),
          static_cast<std::uint32_t>(strong.size()),
          static_cast<std::uint32_t>(strong.size() - std::ranges::count(strong, null_ref)),
          (get(node, shape) & 2) != 0,
          is_ephemeron(node)};
}

void Lifetimes::report(std::span<const Ref> nodes) {
  constexpr std::size_t at_once = 1024;
  std::array<Life, at_once> lives{};
  for (std::size_t done = 0; done < nodes.size(); done += at_once) {
    const std::span<const Ref> part = nodes.subspan(done, std::min(at_once, nodes.size() - done));
    std::ranges::transform(part, lives.begin(), [&](Ref node) { return life_of(node); });
    report_({lives.data(), part.size()});
  }
  std::erase_if(watching_, [&](const auto& entry) {
    if (!is_live(entry.first)) watched_[entry.second] = life_of(entry.first);
    return !is_live(entry.first);
  });
}

void Lifetimes::compact(Ref new_end) {
  place_of(null_ref) = null_ref;
  const auto moved = [&](Ref node) { return place_of(node); };
  const auto update = [&](Ref& node) { node = moved(node); };
  roots_.for_each(update);
  names_.update_settled(moved);
  names_.settle_recent(moved);
  for (auto& entry : watching_) update(entry.first);
  for (const Ref node : ephemerons_) {
    const auto died = [&](Ref key) { return key != null_ref && !is_live(key); };
    if (std::ranges::any_of(slots(node), died)) slots(node)[0] = null_ref;
  }
  std::ranges::for_each(ephemerons_, update);
  std::erase(ephemerons_, null_ref);
  for_each_node([&](Ref node) {
    if (is_live(node)) std::ranges::for_each(slots(node), update);
  });
  for_each_node([&](Ref node) {
    const Ref to = std::exchange(place_of(node), null_ref);
    if (to != null_ref && to != node) std::copy_n(&cells_[node], after(node) - node, &cells_[to]);
  });
  end_ = new_end;
}

}  // namespace gcsim
