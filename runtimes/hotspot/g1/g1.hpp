// HotSpot's G1: young pauses, marking beside the program, and mixed pauses that also empty the old
// regions with the most garbage.
//
// Note [snapshot]. Marking finds what was reachable as it began, so the model traces the heap at
// that moment. Its results take effect at the remark and cleanup pauses, once the clock has moved
// on by as long as the work takes.
//
// The driver inlines all that it calls. What is rare is kept out of that, or this file would take
// minutes to compile.
#pragma once

#include "runtimes/hotspot/common/generations.hpp"
#include "runtimes/hotspot/g1/eden_survival.hpp"
#include "runtimes/hotspot/g1/g1_old.hpp"
#include "runtimes/hotspot/g1/g1_policy.hpp"

namespace gcsim::hotspot {

template <Meter M>
class G1 {
 public:
  static constexpr bool generational = true;
  static constexpr bool marks_concurrently = true;

  G1(Kit<M>& kit, const Settings& settings) : kit_(kit), settings_(settings) {
    kit.barrier.choose(Logging::card);
    for (BumpSpace<M>* space : {&eden_, &from_, &to_}) space->leave_pages_to_caller();
    foresee_prevention();
  }

  [[nodiscard]] bool is_large(Bytes size) const { return size > regions_.size() / 2; }

  // The heap grows for eden only if that would have no region at all.
  [[nodiscard]] Bytes room() const {
    const std::size_t free =
        std::max<std::size_t>(regions_.free(), eden_regions_.empty() && regions_.available() > 0);
    const std::size_t wanted =
        policy_.young_target() - std::min(policy_.young_target() - 1, survivor_regions_.size());
    const Bytes usable =
        usable_part() * std::min({wanted, eden_regions_.size() + free,
                                  std::max(eden_before_prevention_, eden_regions_.size())});
    return usable - std::min(usable, eden_.used());
  }

  // A humongous object that takes the old generation past the threshold starts a marking.
  [[nodiscard, gnu::noinline]] bool fits(Demand demand) {
    const Bytes beyond_eden =
        eden_.used() + demand.bump -
        std::min(eden_.used() + demand.bump, regions_.size() * eden_regions_.size());
    std::size_t needed = regions_.needed_for(beyond_eden);
    if (demand.large == Bytes{}) return needed <= regions_.available();
    for (const Object& object : demand.objects)
      needed += regions_.needed_for(object.size) * is_large(object.size);
    if (!just_collected_ && should_mark(demand.large)) {
      for_humongous_ = true;
      return false;
    }
    return needed <= regions_.available();
  }

  [[gnu::noinline]] void consume(Bytes bytes) {
    eden_.consume(bytes);
    for (Bytes start = usable_part() * eden_regions_.size();
         start < eden_.used() && regions_.available() > 0; start += usable_part()) {
      if (!eden_regions_.empty()) regions_.touch(eden_regions_.back(), regions_.size());
      eden_regions_.push_back(regions_.take(G1Regions::End::top));
    }
    if (!eden_regions_.empty())
      regions_.touch(
          eden_regions_.back(),
          std::min(eden_.used() - usable_part() * (eden_regions_.size() - 1), regions_.size()));
    count_fresh_pages();
    advance_cycle();
  }

  void place(Ref object, Bytes gap) {
    just_collected_ = false;
    if (is_large(Bytes{kit_.graph[object].bytes})) return place_humongous(object);
    survival_.note_object(kit_.clock, eden_.objects().size(), eden_.used());
    eden_.place(object, gap);
  }

  [[gnu::noinline]] void collect(Urgency urgency, MajorCause cause) {
    just_collected_ = true;
    if (cause >= MajorCause::metaspace ||
        (cause == MajorCause::program && settings_.at("ExplicitGCInvokesConcurrent") != 0))
      return request_marking(cause);
    urgency == Urgency::routine ? young_pause() : full_collection(cause);
  }

  [[nodiscard, gnu::noinline]] Footprint footprint() const {
    const Bytes committed = regions_.size() * regions_.committed();
    const Bytes young = regions_.size() * std::min(policy_.young_target(), regions_.committed());
    const Bytes most = regions_.size() * regions_.most();
    return {most,
            young,
            committed - young,
            old_.used(),
            regions_.resident() + tables(committed, regions_.resident(), marked_span_, old_.size()),
            most + tables(most, most, most, most),
            most * (100 - settings_.at("G1ReservePercent")) / 100};
  }

 private:
  enum class Phase : std::uint8_t { idle, marking, rebuilding, before_mixed, mixed };
  using Index = G1Regions::Index;

  // Of one young pause.
  struct Evacuation {
    std::vector<Index> emptied;  // these are free only as it ends
    Bytes promoted{}, copied{};
    bool failed = false;
  };

  static constexpr Bytes fixed_tables{6 << 20}, archived_objects{1200 << 10};
  // Of a cycle's concurrent work. The rest is rebuilding remembered sets.
  static constexpr double marking_part = 0.55;
  // Of its priced work, a cycle lasts for this share in the logs of the development programs.
  static constexpr double cycle_share = 0.55;

  // Cards and where objects start, the marks, and the remembered sets.
  [[nodiscard]] Bytes tables(Bytes committed, Bytes resident, Bytes marked, Bytes old) const {
    return committed / 512 + resident / 256 + marked / 64 * (jdk_ < 21 ? 2 : 1) + old / 100 +
           fixed_tables;
  }
  // Marking threads stand still in a pause.
  [[nodiscard]] double program_time() const { return kit_.now() - kit_.paused_seconds; }
  [[nodiscard]] Bytes usable_part() const {
    return regions_.size() - regions_.size() / wasted_in_buffers;
  }
  [[nodiscard]] bool should_mark(Bytes more) const {
    return phase_ == Phase::idle && old_.size() + more > policy_.marking_threshold();
  }
  void count_fresh_pages() { kit_.count_growth(regions_.take_fresh_pages()); }

  [[gnu::noinline]] void place_humongous(Ref object) {
    const Node& node = kit_.graph[object];
    old_.add_humongous(object);
    kit_.meter.store(Activity::mutator, node.address(), node.size());
    count_fresh_pages();
    foresee_prevention();
    advance_cycle();
  }

  // Returns its length.
  [[gnu::noinline]] double end_pause() {
    const std::uint64_t workers = pause_workers(settings_, regions_.size() * regions_.committed());
    kit_.meter.count(Work::minor_collection, workers - 1);
    count_fresh_pages();
    return kit_.end(footprint(), stopped_share(settings_, workers));
  }

  void request_marking(MajorCause cause) {
    if (phase_ == Phase::marking || phase_ == Phase::rebuilding) return;
    phase_ = Phase::idle;
    candidates_.clear();
    marking_wanted_ = true;
    cycle_cause_ = cause;
    young_pause();
  }

  void young_pause() {
    const double program_ran = kit_.now() - last_pause_end_;
    const bool mixed = phase_ == Phase::mixed;
    const Bytes time_left = policy_.time_left_to_copy(eden_regions_.size(), from_.used());
    const bool has_retained = !retained_.empty();
    kit_.begin_minor(MinorCause::nursery_full);
    Evacuation done = evacuate_young();
    if (mixed) {
      evacuate_old(candidates_, least_mixed_, time_left, done);
    } else if (has_retained && !done.failed) {
      evacuate_old(retained_, 1, time_left / 5, done);
    }
    release(done.emptied);
    old_.free_dead_humongous(true);
    const double length = end_pause();
    last_pause_end_ = kit_.now();
    regions_.expand(policy_.growth());
    if (!done.failed) {
      policy_.note_pause(kit_.now(), length);
      policy_.note_costs(length, length * kit_.wall_clock->copying_share(), done.copied);
    }
    advance_phase();
    // Arrays that came and went since the last pause do not count.
    const Bytes growth = old_.humongous() - std::min(old_.humongous(), humongous_before_);
    humongous_before_ = old_.humongous();
    if (!mixed) policy_.note_old_allocation(done.promoted + growth, program_ran);
    if (mixed && !std::exchange(has_mixed_, true))
      policy_.note_marking(program_time() - cycle_start_);
    plan_young();
  }

  // As a young pause ends. A marking for a humongous object is undone if the pause made room.
  void advance_phase() {
    const bool for_humongous = std::exchange(for_humongous_, false);
    if (phase_ == Phase::before_mixed) {
      phase_ = Phase::mixed;
      has_mixed_ = false;
    } else if (phase_ == Phase::mixed && candidates_.empty()) {
      phase_ = Phase::idle;
    } else if (phase_ == Phase::idle && for_humongous) {
      marking_wanted_ = false;
      if (should_mark({})) begin_marking();
    } else if (phase_ == Phase::idle && marking_wanted_) {
      begin_marking();
    }
    marking_wanted_ |= should_mark({});
  }

  void plan_young() {
    policy_.plan_young(survivor_regions_.size(), from_.used(),
                       phase_ == Phase::mixed ? std::optional(least_old_to_copy()) : std::nullopt);
    foresee_prevention();
  }

  // Whenever the free regions change, other than for eden.
  void foresee_prevention() {
    eden_before_prevention_ = policy_.eden_before_prevention(eden_regions_.size() + regions_.free(),
                                                             from_.used(), least_old_to_copy());
  }

  [[nodiscard]] Bytes least_old_to_copy() const {
    Bytes bytes;
    for (const Index region :
         std::span(candidates_).last(std::min(least_mixed_, candidates_.size())))
      bytes += old_.live(region);
    return bytes;
  }

  Evacuation evacuate_young() {
    const std::size_t eden_regions = eden_regions_.size();
    const std::uint64_t ratio = std::max<std::uint64_t>(settings_.at("SurvivorRatio"), 1);
    const std::size_t most_survivors = (policy_.young_target() + ratio - 1) / ratio;
    const unsigned threshold = threshold_for(
        ages_, regions_.size() * most_survivors * settings_.at("TargetSurvivorRatio") / 100,
        static_cast<unsigned>(settings_.at("MaxTenuringThreshold")));
    Evacuation done{std::exchange(eden_regions_, {})};
    std::ranges::copy(std::exchange(survivor_regions_, {}), std::back_inserter(done.emptied));
    const auto stays_young = [&](const Node& node) {
      if (node.age >= threshold) return false;
      if (to_.used() + node.size() <= regions_.size() * survivor_regions_.size()) return true;
      if (survivor_regions_.size() == most_survivors || regions_.available() == 0) return false;
      survivor_regions_.push_back(regions_.take(G1Regions::End::top));
      return true;
    };
    ages_ = {};
    Bytes stranded_bytes;
    std::vector<Ref> stranded;
    kit_.tracer.trace_young({}, PromotedWeakness::strong, [&](Ref object) {
      Node& node = kit_.graph[object];
      if (node.space == Space::young_large) return;
      if (stays_young(node)) {
        to_.copy(object);
        ages_[++node.age] += node.size();
      } else if (copy_to_old(object)) {
        kit_.meter.count(Work::tenured_object, 1);
        done.promoted += node.size();
      } else {
        node.space = Space::mature;
        stranded.push_back(object);
        stranded_bytes += node.size();
      }
    });
    policy_.note_survival(survival_.take(
        eden_.objects(), eden_regions, usable_part(),
        [&](Ref object) { return kit_.graph[object].size() * kit_.tracer.is_marked(object); }));
    eden_.release();
    const Bytes in_survivors = from_.used();
    Bytes still_alive;
    for (const Ref object : from_.release()) still_alive += kit_.graph[object].size();
    policy_.note_survivors(in_survivors, still_alive);
    std::swap(from_, to_);
    for (std::size_t i = 0; i < survivor_regions_.size(); ++i)
      regions_.touch(survivor_regions_[i],
                     std::min(from_.used() - regions_.size() * i, regions_.size()));
    kit_.statistics.promoted += to_words(done.promoted);
    done.copied = done.promoted + from_.used();
    if (!stranded.empty()) keep_in_place(stranded, stranded_bytes, done);
    return done;
  }

  // The regions that hold what could not be copied become old. Which they are depends on the order
  // of copying, so the model takes the same share of the regions as of the survivors.
  void keep_in_place(std::span<const Ref> stranded, Bytes bytes, Evacuation& done) {
    const double share = bytes.real() / (done.copied + bytes).real();
    const auto likely = static_cast<std::size_t>(share * static_cast<double>(done.emptied.size()));
    const std::span<const Index> kept =
        std::span(done.emptied)
            .last(std::min({std::max(likely, regions_.needed_for(bytes)), done.emptied.size(),
                            stranded.size()}));
    if (!kept.empty()) old_.adopt(kept, stranded);
    for (const Index region : kept) {
      if (jdk_ >= 25 && old_.live(region) < regions_.size() * 85 / 100) retained_.push_back(region);
    }
    done.emptied.resize(done.emptied.size() - kept.size());
    done.failed = true;
  }

  void release(std::span<const Index> emptied) {
    for (const Index region : emptied) regions_.release(region);
  }

  bool copy_to_old(Ref object) {
    const Node before = kit_.graph[object];
    if (!old_.add(object)) return false;
    kit_.meter_copy(before, kit_.graph[object].address());
    return true;
  }

  // What was live at the marking is copied, since nothing has looked at it since.
  void evacuate_old(std::vector<Index>& from, std::size_t least, Bytes time_left,
                    Evacuation& done) {
    const std::size_t most = std::max(least, (regions_.committed() + 9) / 10);
    Bytes copied;
    for (std::size_t taken = 0; taken < most && !from.empty(); ++taken, from.pop_back()) {
      if (taken >= least && copied + old_.live(from.back()) > time_left) break;
      done.failed |= !old_.has_room_for(from.back());
      if (!old_.has_room_for(from.back())) continue;
      copied += old_.live(from.back());
      for (const Ref object : old_.empty(done.emptied.emplace_back(from.back()))) {
        copy_to_old(object);
        kit_.meter.count(Work::promoted_field, kit_.graph[object].slots);
        kit_.meter.count(Work::remembered_slot, 1);
      }
    }
    done.copied += copied;
  }

  // Note [snapshot]
  void begin_marking() {
    kit_.meter.begin(Collection::slice, to_words(kit_.clock));
    kit_.tracer.trace_snapshot();
    from_.forget_dead();
    kit_.note_live(old_.count_live() + from_.used(), regions_.size() * regions_.most());
    marked_span_ =
        std::max(marked_span_, jdk_ < 21 ? regions_.size() * regions_.committed() : old_.size());
    kit_.meter.count(Work::swept_word, to_words(old_.size()).count);
    kit_.end(footprint(), 0);
    const std::uint64_t given = settings_.at("ConcGCThreads");
    const std::uint64_t threads =
        given > 0 ? given
                  : std::max<std::uint64_t>(
                        (pause_workers(settings_, Bytes{flag_table::largest}) + 2) / 4, 1);
    retained_.clear();
    marking_wanted_ = false;
    cycle_start_ = program_time();
    cycle_length_ = cycle_share * kit_.last_cpu_seconds() * stopped_share(settings_, threads);
    phase_ = Phase::marking;
  }

  [[gnu::noinline]] void advance_cycle() {
    if (phase_ == Phase::marking && program_time() >= cycle_start_ + marking_part * cycle_length_) {
      cycle_pause();
      old_.release_empty();
      retained_.clear();
      regions_.resize(jdk_ >= 25 ? eden_regions_.size() : 0);
      foresee_prevention();
      phase_ = Phase::rebuilding;
    }
    if (phase_ == Phase::rebuilding && program_time() >= cycle_start_ + cycle_length_) {
      cycle_pause();
      ++kit_.statistics.majors[ordinal(std::exchange(cycle_cause_, MajorCause::pacer))];
      choose_candidates();
      phase_ = candidates_.empty() ? Phase::idle : Phase::before_mixed;
    }
  }

  void cycle_pause() {
    kit_.note(footprint());
    kit_.meter.begin(Collection::slice, to_words(kit_.clock));
    kit_.meter.count(Work::slice, 1);
    const double length = end_pause();
    policy_.note_pause(kit_.now(), length);
  }

  // The fullest are left out, as long as their garbage is little.
  void choose_candidates() {
    candidates_ =
        old_.with_less_than(regions_.size() * settings_.at("G1MixedGCLiveThresholdPercent") / 100);
    const std::size_t pauses = settings_.at("G1MixedGCCountTarget");
    const std::size_t least = (candidates_.size() + pauses - 1) / pauses;
    const Bytes allowed =
        regions_.size() * regions_.committed() * settings_.at("G1HeapWastePercent") / 100;
    for (Bytes wasted; candidates_.size() > least; candidates_.pop_back()) {
      wasted += regions_.size() - old_.live(candidates_.back());
      if (wasted > allowed) break;
    }
    least_mixed_ = (candidates_.size() + pauses - 1) / pauses;
    std::ranges::reverse(candidates_);
    retained_.clear();
  }

  void full_collection(MajorCause cause) {
    kit_.begin_full(cause);
    marked_span_ =
        std::max(marked_span_, regions_.size() * (regions_.committed() - regions_.free()));
    kit_.tracer.trace_all([](Ref) {});
    old_.count_live();
    old_.release_empty();
    std::vector<Ref> live = old_.take_all();
    for (BumpSpace<M>* space : {&from_, &eden_})
      std::ranges::copy(space->release(), std::back_inserter(live));
    survival_.clear();
    release(std::exchange(eden_regions_, {}));
    release(std::exchange(survivor_regions_, {}));
    for (const Ref object : live) compact(object);
    if (const std::vector<Ref> humongous = old_.humongous_objects(); !humongous.empty()) {
      for (const Ref object : live) kit_.remember_young_pointers(object);
      for (const Ref object : humongous) kit_.remember_young_pointers(object);
    }
    kit_.note_live(old_.size(), regions_.size() * regions_.most());
    const double length = end_pause();
    policy_.note_pause(kit_.now(), length);
    regions_.resize();
    phase_ = Phase::idle;
    cycle_cause_ = MajorCause::pacer;
    humongous_before_ = old_.humongous();
    retained_.clear();
    candidates_.clear();
    ages_ = {};
    marking_wanted_ = should_mark({});
    plan_young();
  }

  void compact(Ref object) {
    const Node& node = kit_.graph[object];
    const Address from = node.address();
    if (!old_.add(object)) kit_.statistics.out_of_memory = true;
    kit_.meter.count(Work::compacted_block, 1);
    kit_.meter.count(Work::compacted_field, node.slots);
    kit_.meter.load(Activity::compaction, from, node.size());
    if (node.address() == from) return;
    kit_.meter.count(Work::compacted_word, to_words(node.size()).count);
    kit_.meter.store(Activity::compaction, node.address(), node.size());
  }

  Kit<M>& kit_;
  Settings settings_;
  std::uint64_t jdk_ = settings_.at("jdk");
  G1Regions regions_{settings_};
  G1Policy policy_{settings_, regions_};
  G1Old<M> old_{kit_, regions_, jdk_ < 21 ? 2 : regions_.needed_for(archived_objects)};
  // Young objects have addresses of their own, for the cache model. Their regions are only counted.
  BumpSpace<M> eden_{kit_, Space::nursery, Address{std::uint64_t{12} << 30}};
  BumpSpace<M> from_{kit_, Space::survivor, Address{std::uint64_t{8} << 30}};
  BumpSpace<M> to_{kit_, Space::survivor, Address{std::uint64_t{10} << 30}};
  std::vector<Index> eden_regions_, survivor_regions_;
  EdenSurvival survival_;
  AgeTable ages_{};

  Phase phase_ = Phase::idle;
  bool marking_wanted_ = false;
  bool for_humongous_ = false;  // the next pause is
  bool has_mixed_ = false;      // since the last marking
  bool just_collected_ = false;
  MajorCause cycle_cause_ = MajorCause::pacer;
  double cycle_start_ = 0, cycle_length_ = 0, last_pause_end_ = 0;
  std::vector<Index> candidates_;  // for mixed collections, the best last
  std::vector<Index>
      retained_;  // mostly garbage, after a failure. JDK 25 needs no marking for them
  std::size_t least_mixed_ = 0;
  std::size_t eden_before_prevention_ = 0;
  Bytes humongous_before_;  // after the last pause
  Bytes marked_span_;
};

}  // namespace gcsim::hotspot
