#include "analysis/sites/charges.hpp"

#include <utility>

#include "heap/cells/generations.hpp"

namespace gcsim {
namespace {

// A young object of this size stays where it is, as in G1's humongous regions.
constexpr Bytes too_large_to_copy{512 << 10};

// The seconds for one kind of work on an object.
class Tariff {
 public:
  using Units = std::initializer_list<Work>;

  Tariff(const Pricer& pricer, const Model& model, Units of_object, Units of_slot, Units of_word,
         Units of_page = {}) {
    const auto price = [&](Units units) {
      Ledger ledger;
      for (const Work unit : units) ledger.work[ordinal(unit)] = 1;
      return pricer.seconds(model, ledger);
    };
    object_ = price(of_object);
    slot_ = price(of_slot);
    byte_ = price(of_word) / word_size.real() + price(of_page) / page_size.real();
  }

  [[nodiscard]] double per_byte(const Object& object) const {
    return byte_ + (object_ + slot_ * object.slots) / object.size.real();
  }

 private:
  double object_ = 0, slot_ = 0, byte_ = 0;
};

class SampleFollower final : public TraceSink {
 public:
  SampleFollower(const Pricer& pricer, const Model& model, Charges& charges, TraceSink& input,
                 Collector& collector, bool& collected)
      : charges_(charges),
        input_(input),
        collector_(collector),
        collected_(collected),
        epochs_(pricer.trace().summary().epochs),
        copy_(pricer, model, {Work::promoted_object, Work::young_pointer}, {Work::promoted_field},
              {Work::promoted_word}, {Work::first_touch}),
        mark_(pricer, model, {Work::marked_object, Work::marked_pointer, Work::swept_live_block},
              {Work::marked_field}, {Work::marked_word}),
        sweep_(pricer, model, {Work::swept_dead_block}, {}, {Work::swept_word}) {}

  void take_looks() { looks_.emplace(); }

  void epoch(const Epoch& epoch) override {
    input_.epoch(epoch);
    look_at_heap();
    charges_.table.add(epoch.sampling);
    charges_.allocated.resize(charges_.table.stacks());
    charges_.active.resize(charges_.table.sites());
    part_ = part_of_run(epochs_done_++, epochs_);
    if (looks_) looks_->take(epoch);
    for (const SampledObject& sample : epoch.sampling.samples) {
      charges_.allocated[sample.stack] += sample.weight.real();
      charges_.active[charges_.table.site_of(sample.stack)] |= std::uint64_t{1} << part_;
      if (sample.object > 0 && !out_of_memory_) follow(sample, epoch.objects[sample.object - 1]);
    }
    for (const Object& object : epoch.objects) surviving_ += object.size;
    first_ = first_ + epoch.objects.size();
  }

  void event(const Event& event) override {
    input_.event(event);
    if (event.kind == EventKind::window) {
      surviving_ = {};
    } else if (event.kind == EventKind::fork) {
      leave_out_parent();
    }
    if (event.kind == EventKind::window || event.kind == EventKind::fork) {
      minors_ = collector_.statistics().minor_collections();
      majors_ = collector_.statistics().major_collections();
    }
    look_at_heap();
  }

  // The cycle that is under way has marked about half.
  void finish() {
    if (!out_of_memory_) charge_old(0.5);
    charges_.coverage = std::min(sampled_.real() / std::max(surviving_.real(), 1.0), 1.0);
  }

 private:
  struct Followed {
    ObjectId id;
    Object object;
    std::size_t survivor;
  };

  // No collection is reported before a fork, so this is the first look. What the child inherits
  // still costs it, for as long as it keeps that.
  void leave_out_parent() {
    charge_young(false);
    charge_old(0);
    for (Survivor& it : charges_.survivors) it.keeping = 0;
    std::ranges::fill(charges_.allocated, 0);
  }

  void follow(const SampledObject& sample, const Object& object) {
    const Followed it{first_ + (sample.object - 1), object, charges_.survivors.size()};
    charges_.survivors.push_back({looks_ ? (*looks_)[sample.object - 1] : Looks{}, sample.stack,
                                  part_, object.slots > 0, sample.weight.real()});
    sampled_ += sample.weight;
    // A small one may have been promoted by a collection at the end of its own epoch.
    const bool starts_old = collector_.find(it.id) == Whereabouts::old && !starts_young(object);
    starts_old ? settle(it) : young_.push_back(it);
  }

  void settle(const Followed& it) {
    Survivor& survivor = charges_.survivors[it.survivor];
    survivor.keeping += survivor.bytes * sweep_.per_byte(it.object);
    old_.push_back(it);
  }

  void look_at_heap() {
    if (!std::exchange(collected_, false) || out_of_memory_) return;
    const Statistics& statistics = collector_.statistics();
    out_of_memory_ = statistics.out_of_memory;
    if (out_of_memory_) return;
    const std::uint64_t minors = std::exchange(minors_, statistics.minor_collections());
    const std::uint64_t majors = std::exchange(majors_, statistics.major_collections());
    if (minors != minors_ || majors != majors_) charge_young(minors != minors_);
    if (majors != majors_) charge_old(static_cast<double>(majors_ - majors));
  }

  void charge_young(bool by_minor_collection) {
    std::erase_if(young_, [&](const Followed& it) {
      const Whereabouts place = collector_.find(it.id);
      if (place == Whereabouts::freed) return true;
      Survivor& survivor = charges_.survivors[it.survivor];
      if (by_minor_collection && (place == Whereabouts::old || it.object.size < too_large_to_copy))
        survivor.copying += survivor.bytes * copy_.per_byte(it.object);
      if (place == Whereabouts::young) return false;
      survivor.promoted = by_minor_collection;
      settle(it);
      return true;
    });
  }

  void charge_old(double cycles) {
    std::erase_if(old_, [&](const Followed& it) {
      if (collector_.find(it.id) == Whereabouts::freed) return true;
      Survivor& survivor = charges_.survivors[it.survivor];
      survivor.keeping += cycles * survivor.bytes * mark_.per_byte(it.object);
      return false;
    });
  }

  Charges& charges_;
  TraceSink& input_;
  Collector& collector_;
  bool& collected_;
  std::uint64_t epochs_;
  std::uint64_t epochs_done_ = 0;
  unsigned part_ = 0;
  Tariff copy_, mark_, sweep_;
  std::optional<LookFinder> looks_;
  ObjectId first_ = ObjectId::first;
  std::vector<Followed> young_, old_;
  std::uint64_t minors_ = 0, majors_ = 0;
  bool out_of_memory_ = false;
  Bytes surviving_, sampled_;
};

}  // namespace

Charges charge_samples(const Pricer& pricer, const Scenario& scenario,
                       std::vector<std::string> libraries, bool with_looks,
                       const Progress& progress) {
  Charges charges{SiteTable(std::move(libraries))};
  bool collected = false;
  charges.replayed = pricer.run(
      scenario, {}, [&](const TimedCollection&) { collected = true; },
      [&](TraceSink& input, Collector& collector) {
        SampleFollower follower(pricer, *scenario.model, charges, input, collector, collected);
        if (with_looks) follower.take_looks();
        pricer.trace().read(follower, progress);
        follower.finish();
      });
  return charges;
}

std::vector<Burden> burdens_of(const Charges& charges, const Result& whole) {
  double copying = 0, keeping = 0, promoted = 0;
  for (const Survivor& it : charges.survivors) {
    copying += it.copying;
    keeping += it.keeping;
    promoted += it.promoted ? it.bytes : 0;
  }
  // On OCaml 5, a sample in the nursery's last 2 KiB sets off the collection, and falls after it.
  // So objects that barely outlive their epoch lack samples, and promotion is the better measure.
  const double coverage =
      std::clamp(promoted / std::max(*whole.counts.promoted_bytes, 1.0), charges.coverage, 1.0);
  const auto rate = [&](double total, double sum) {
    return sum > 0 ? coverage * std::max(total, 0.0) / sum : 0;
  };
  const auto& time = whole.time;
  const double fixed = whole.activity_seconds[ordinal(Activity::roots)].second +
                       whole.activity_seconds[ordinal(Activity::waiting)].second;
  const double per_copying = rate(*time.gc_seconds - *time.major_seconds - fixed, copying);
  const double per_keeping = rate(*time.major_seconds, keeping);
  const double per_promoted = rate(*whole.counts.promoted_bytes, promoted);
  std::vector<Burden> burdens;
  for (const Survivor& it : charges.survivors) {
    const double seconds = per_copying * it.copying + per_keeping * it.keeping;
    burdens.push_back({0, it.promoted ? per_promoted * it.bytes : 0, seconds, seconds * seconds,
                       seconds > 0 ? 1U : 0U});
  }
  return burdens;
}

}  // namespace gcsim
