// Note [keepers]. Each look finds, for every live object, the sites that lie on all paths to it
// from the roots. That set is its own site, plus what the sets of its referrers have in common. So
// one traversal, which revisits an object when its set shrinks, answers for all keepers at once.
#include "analysis/sites/retention.hpp"

#include <bit>

#include "heap/roots.hpp"
#include "traces/error.hpp"
#include "traces/mapped_vector.hpp"

namespace gcsim {
namespace {

// A bit for each keeper. The high half is for Retention::kept_for_good.
using Keepers = std::uint64_t;
constexpr Keepers low_half = 0xffffffff;

class LabelledHeap final : public TraceSink {
 public:
  LabelledHeap(const TraceSummary& trace, Likeness& likeness, std::size_t sites,
               std::span<const SiteId> keepers)
      : likeness_(likeness),
        keepers_(keepers),
        bits_(sites),
        total_(trace.allocated()),
        epochs_(trace.epochs),
        opening_(trace.has_prelude() ? std::optional(trace.end_of_prelude()) : std::nullopt) {
    for (std::size_t i = 0; i < keepers.size(); ++i) bits_[keepers[i]] = 1U << i;
    nodes_.reserve(std::min<std::size_t>(trace.objects, 2 * least_batch));
    slots_.reserve(2 * nodes_.capacity());
    found_.labels.resize(raw(ObjectId::first));
    found_.objects.resize(sites);
    clear_findings();
  }

  void epoch(const Epoch& epoch) override {
    const Ref first = add_objects(epoch);
    for (const Write& write : epoch.writes) {
      const Node& node = nodes_[raw(names_.peek(write.object))];
      if (write.slot < node.slots) store(node, write.slot, write.value, first);
    }
    roots_.update(epoch, names_);
    for (const RootChange& change : epoch.root_changes) {
      if (const Ref target = roots_[change.area][change.index]; target < first)
        nodes_[raw(target)].sole_users = 0;
    }
    // The last regular look comes just before the end, when the program may drop its data.
    const double step = (static_cast<double>(found_.over_time.size()) + 0.9) / regular_looks;
    const bool regular = !opening_ && allocated_.real() >= step * total_.real() && step < 1;
    if (regular || nodes_.size() + slots_.size() >= look_at_) look(regular);
  }

  void event(const Event& event) override {
    if (event.kind != opening_) return;
    opening_.reset();
    allocated_ = {};
    clear_findings();
  }

  Retention take() { return std::move(found_); }

 private:
  struct Node {
    Keepers keepers = 0;             // during a look
    std::uint32_t sole_users = ~0U;  // the keeper, if any, of all that came to point to it later
    std::uint32_t first_slot = 0;
    std::uint32_t slots = 0;
    std::uint32_t words : 28 = 0;
    Kind kind : 2 = Kind::opaque;
    bool reached : 1 = false;
    bool queued : 1 = false;
    SiteId site = no_site;
    Ref holder{};  // the nearest node of another known site on the way to a root, or that root's
                   // area
  };

  // Objects that count alike.
  struct Tally {
    Keepers keepers = 0;
    SiteId site = no_site;
    double bytes = 0;
  };

  static constexpr std::size_t least_batch = 1 << 22;
  static constexpr std::uint32_t first_node = root_areas;  // and so above null and foreign

  void clear_findings() {
    found_.at_peak = found_.live = Retention::BySite(bits_.size());
    found_.kept = found_.kept_for_good = {keepers_.size(), found_.live};
    found_.chains.clear();
    peak_bytes_ = 0;
  }

  static bool is_strong(const Node& node, std::uint32_t slot) {
    return node.kind == Kind::scanned || (node.kind == Kind::reference && slot > 0);
  }
  std::span<Ref> slots_of(const Node& node) {
    return {slots_.data() + node.first_slot, node.slots};
  }

  Ref add_objects(const Epoch& epoch) {
    if (std::max(nodes_.size() + epoch.objects.size(), slots_.size() + epoch.slots.size()) >
        UINT32_MAX)
      throw Error("the live heap is too large to analyse");
    const Ref first{static_cast<std::uint32_t>(nodes_.size())};
    looks_.take(epoch);
    const unsigned part = part_of_run(epochs_done_++, epochs_);
    allocated_ += epoch.totals.young_bytes;
    Ref* places = names_.add(epoch.objects.size());
    auto slot = static_cast<std::uint32_t>(slots_.size());
    for (std::uint32_t i = 0; i < epoch.objects.size(); ++i) {
      const Object& object = epoch.objects[i];
      if (!object.born_young()) allocated_ += object.size;
      places[i] = first + i;
      found_.labels.push_back(likeness_.site_like(looks_[i], part));
      Node& node = nodes_.emplace_back();
      node.first_slot = std::exchange(slot, slot + object.slots);
      node.slots = object.slots;
      node.words = to_words(object.size).count;
      node.kind = object.kind;
      node.site = found_.labels.back();
      ++found_.objects[node.site];
    }
    slots_.resize(slot);
    const ObjectId* target = epoch.slots.data();
    for (const Node& node : std::span(nodes_).subspan(raw(first))) {
      for (std::uint32_t i = 0; i < node.slots; ++i) store(node, i, *target++, first);
    }
    return first;
  }

  void store(const Node& node, std::uint32_t slot, ObjectId value, Ref first_new) {
    const Ref target = slots_[node.first_slot + slot] = names_.peek(value);
    if (target < first_new && is_strong(node, slot))
      nodes_[raw(target)].sole_users &= bits_[node.site];
  }

  void look(bool regular) {
    for (std::size_t area = 0; area < root_areas; ++area) {
      for (const Ref root : roots_[static_cast<RootArea>(area)])
        reach(root, 0, static_cast<Ref>(area));
      drain();
    }
    reach_ephemeron_data();
    const auto [retained, bytes] = count();
    sample_chains(bytes);
    if (bytes > peak_bytes_) found_.at_peak = retained;
    peak_bytes_ = std::max(peak_bytes_, bytes);
    if (regular) found_.over_time.push_back(retained);
    compact();
    look_at_ = std::max(least_batch, 3 * (nodes_.size() + slots_.size()));
  }

  // Note [keepers]
  void reach(Ref target, Keepers through, Ref holder) {
    if (raw(target) < first_node) return;
    Node& node = nodes_[raw(target)];
    const Keepers own = bits_[node.site];
    Keepers keepers = (through & (Keepers{node.sole_users} << 32 | low_half)) | own << 32 | own;
    if (node.reached) {
      keepers &= node.keepers;
      if (keepers == node.keepers) return;
    } else {
      node.reached = true;
      node.holder = holder;
    }
    node.keepers = keepers;
    if (node.slots == 0 || node.queued) return;
    node.queued = true;
    queue_.push_back(target);
  }

  void follow(Ref from, Ref target) {
    const Node& node = nodes_[raw(from)];
    const bool is_other = node.site != no_site && node.site != nodes_[raw(target)].site;
    reach(target, node.keepers, is_other ? from : node.holder);
  }

  // Breadth first, a level at a time.
  void drain() {
    while (!queue_.empty()) {
      level_.swap(queue_);
      queue_.clear();
      for (std::size_t i = 0; i < level_.size(); ++i) {
        prefetch_after(i);
        Node& node = nodes_[raw(level_[i])];
        node.queued = false;
        for (std::uint32_t slot = 0; slot < node.slots; ++slot) {
          if (is_strong(node, slot)) follow(level_[i], slots_[node.first_slot + slot]);
        }
        if (node.kind == Kind::ephemeron) ephemerons_.push_back(level_[i]);
      }
    }
  }

  // A node, its slots and their targets are each a cache miss that depends on the one before.
  // Unless this is inlined, GCC drops the call as having no effect.
  [[gnu::always_inline]] void prefetch_after(std::size_t place) {
    constexpr std::size_t step = 6;
    if (place + 3 * step >= level_.size()) return;
    __builtin_prefetch(&nodes_[raw(level_[place + 3 * step])]);
    __builtin_prefetch(slots_.data() + nodes_[raw(level_[place + 2 * step])].first_slot);
    const std::span<Ref> slots = slots_of(nodes_[raw(level_[place + step])]);
    for (const Ref target : slots.first(std::min(slots.size(), step)))
      __builtin_prefetch(&nodes_[raw(target)]);
  }

  // Of one object in every so many bytes.
  void sample_chains(double live_bytes) {
    constexpr std::size_t most_steps = 200;
    const double grain = std::max(live_bytes / 8192, 256.0);
    double passed = 0;
    for (const Node& node : nodes_) {
      if (!node.reached || (passed += word_size.real() * node.words) < grain) continue;
      std::vector<SiteId> chain{node.site};
      Ref at = node.holder;
      for (std::size_t step = 0; raw(at) >= first_node && step < most_steps; ++step) {
        const Node& holder = nodes_[raw(at)];
        if (std::ranges::count(chain, holder.site) == 0) chain.push_back(holder.site);
        at = holder.holder;
      }
      if (raw(at) < first_node) chain.push_back(root_holder(raw(at)));
      found_.chains[chain] += std::exchange(passed, 0);
    }
  }

  void reach_ephemeron_data() {
    const auto is_live = [&](Ref key) { return raw(key) < first_node || nodes_[raw(key)].reached; };
    const auto reach_data = [&](Ref ephemeron) {
      const std::span<Ref> slots = slots_of(nodes_[raw(ephemeron)]);
      if (!std::ranges::all_of(slots.subspan(1), is_live)) return false;
      follow(ephemeron, slots[0]);
      return true;
    };
    while (std::erase_if(ephemerons_, reach_data) > 0) drain();
    for (const Ref ephemeron : std::exchange(ephemerons_, {}))
      slots_of(nodes_[raw(ephemeron)])[0] = null_ref;
  }

  // Returns what each site retains, and all the live bytes.
  std::pair<Retention::BySite, double> count() {
    Retention::BySite retained(bits_.size());
    double all = 0;
    const auto add = [&](const Tally& it) {
      if (it.bytes == 0) return;
      all += it.bytes;
      found_.live[it.site] += it.bytes;
      if (bits_[it.site] == 0) retained[it.site] += it.bytes;
      for (Keepers left = it.keepers & low_half; left != 0; left &= left - 1) {
        const int keeper = std::countr_zero(left);
        retained[keepers_[keeper]] += it.bytes;
        found_.kept[keeper][it.site] += it.bytes;
        if ((it.keepers >> 32 >> keeper & 1) != 0)
          found_.kept_for_good[keeper][it.site] += it.bytes;
      }
    };
    std::vector<Tally> recent(1 << 14);
    for (const Node& node : nodes_) {
      if (!node.reached) continue;
      Tally& it = recent[(node.keepers * 40503 + node.site) * 0x9e3779b97f4a7c15 >> 50];
      if (it.keepers != node.keepers || it.site != node.site)
        add(std::exchange(it, {node.keepers, node.site}));
      it.bytes += word_size.real() * node.words;
    }
    std::ranges::for_each(recent, add);
    return {retained, all};
  }

  void compact() {
    places_.assign(first_node, null_ref);
    places_[raw(foreign_ref)] = foreign_ref;
    Ref next{first_node};
    for (const Node& node : std::span(nodes_).subspan(first_node))
      places_.push_back(node.reached ? std::exchange(next, next + 1) : null_ref);
    const auto moved = [&](Ref node) { return places_[raw(node)]; };
    roots_.for_each([&](Ref& root) { root = moved(root); });
    names_.update_settled(moved);
    names_.settle_recent(moved);
    std::uint32_t slot = 0;
    for (std::size_t i = first_node; i < places_.size(); ++i) {
      if (places_[i] == null_ref) continue;
      Node& node = nodes_[raw(places_[i])] = nodes_[i];
      std::ranges::transform(slots_of(node), slots_.begin() + slot, moved);
      node.first_slot = std::exchange(slot, slot + node.slots);
      node.reached = false;
    }
    nodes_.resize(raw(next));
    slots_.resize(slot);
  }

  Likeness& likeness_;
  std::span<const SiteId> keepers_;
  std::vector<std::uint32_t> bits_;  // by site; zero unless it is a keeper
  Bytes total_, allocated_;
  std::uint64_t epochs_;
  std::optional<EventKind> opening_;  // that is still to come
  std::uint64_t epochs_done_ = 0;
  Retention found_;
  double peak_bytes_ = 0;

  LookFinder looks_;
  HugeVector<Node> nodes_{first_node};
  HugeVector<Ref> slots_;
  Names names_;
  Roots roots_;
  std::size_t look_at_ = least_batch;
  std::vector<Ref> queue_, level_;
  std::vector<Ref> ephemerons_;
  HugeVector<Ref> places_;
};

}  // namespace

Retention find_retention(const TraceFile& trace, Likeness& likeness, std::size_t sites,
                         std::span<const SiteId> keepers, const Progress& progress) {
  LabelledHeap heap(trace.summary(), likeness, sites, keepers);
  trace.read(heap, progress);
  return heap.take();
}

}  // namespace gcsim
