#include "heap/lifetimes/thinning.hpp"

#include <algorithm>

#include "traces/binary/writer.hpp"

namespace gcsim {
namespace {

constexpr Object holder{Bytes{16}, 1};

// What happens to a sampled life in one epoch.
struct Step {
  enum Kind : std::uint8_t { holder_born, born, died };
  std::uint32_t epoch;  // from one
  Kind kind;
  std::uint32_t life;
};

bool has_holder(const Life& life) {
  return life.death != Life::forever && std::max(life.anchor, 1U) < life.birth;
}

std::vector<Step> steps_of(std::span<const Life> lives) {
  std::vector<Step> steps;
  for (std::uint32_t i = 0; i < lives.size(); ++i) {
    const Life& life = lives[i];
    if (has_holder(life)) steps.push_back({std::max(life.anchor, 1U), Step::holder_born, i});
    steps.push_back({life.birth, Step::born, i});
    if (life.death != Life::forever) steps.push_back({life.death, Step::died, i});
  }
  std::ranges::stable_sort(steps, {}, &Step::epoch);
  return steps;
}

class Reenactment {
 public:
  explicit Reenactment(std::span<const Life> lives) : lives_(lives), held_(lives.size()) {}

  void take(const Step& step) {
    const Life& life = lives_[step.life];
    Held& held = held_[step.life];
    if (step.kind == Step::died) {
      epoch_.root_changes.push_back({RootArea::native, held.root, ObjectId::null});
      spare_roots_.push_back(held.root);
    } else if (step.kind == Step::holder_born) {
      held = root(add(holder));
    } else if (const Bytes size = to_bytes(Words{life.words}); has_holder(life)) {
      epoch_.writes.push_back({held.object, add({size - holder.size, 0, Kind::opaque})});
    } else {
      held = root(add({size, 0, Kind::opaque}));
    }
  }

  // The sample may overshoot an epoch's allocation, and the next ones then make up for it.
  void end_epoch(Bytes allocated, TraceSink& sink) {
    due_ += allocated;
    Bytes& bytes = epoch_.totals.young_bytes;
    bytes = std::max(bytes, due_ - std::min(due_, sent_));
    sent_ += bytes;
    sink.epoch(epoch_);
    epoch_.clear();
  }

  ObjectId add(const Object& object) {
    epoch_.objects.push_back(object);
    epoch_.slots.resize(epoch_.slots.size() + object.slots);
    epoch_.totals.young_bytes += object.size;
    return std::exchange(next_, next_ + 1);
  }

 private:
  struct Held {
    ObjectId object;
    std::uint32_t root;
  };

  Held root(ObjectId object) {
    if (spare_roots_.empty())
      spare_roots_.push_back(epoch_.totals.root_counts[ordinal(RootArea::native)]++);
    const Held held{object, spare_roots_.back()};
    spare_roots_.pop_back();
    epoch_.root_changes.push_back({RootArea::native, held.root, object});
    return held;
  }

  std::span<const Life> lives_;
  std::vector<Held> held_;  // for each life
  std::vector<std::uint32_t> spare_roots_;
  Epoch epoch_;
  ObjectId next_ = ObjectId::first;
  Bytes due_, sent_;
};

class Thinner final : public LifeObserver {
 public:
  Thinner(const TraceFile& trace, const std::filesystem::path& output, Bytes grain)
      : writer_(output, trace.header()),
        ending_(trace.summary().ending),
        grain_(to_words(grain).count) {}

  void epoch(const Epoch& epoch) override {
    Bytes bytes = epoch.totals.young_bytes;
    for (const Object& object : epoch.objects) bytes += object.size * !object.born_young();
    allocated_.push_back(bytes);
  }

  void event(const Event& event, Lifetimes& /*lifetimes*/) override {
    if ((event.kind >= EventKind::minor && event.kind <= EventKind::compact) ||
        (event.kind == EventKind::off_heap && event.amount > 0) ||
        event.kind == EventKind::window || event.kind == EventKind::fork)
      requests_.emplace_back(allocated_.size(), event);
  }

  void lives(std::span<const Life> lives) override {
    for (const Life& life : lives) add(life);
  }

  void finish(const Lifetimes& /*lifetimes*/) override {
    const std::vector<Step> steps = steps_of(sample_);
    Reenactment reenactment(sample_);
    auto step = steps.begin();
    auto request = requests_.begin();
    ObjectId garbage{};
    for (std::size_t done = 0;; ++done) {
      for (; request != requests_.end() && request->first == done; ++request) {
        if (request->second.kind == EventKind::off_heap) request->second.object = garbage;
        writer_.event(request->second);
      }
      if (done == allocated_.size()) break;
      for (; step != steps.end() && step->epoch <= done + 1; ++step) reenactment.take(*step);
      // Memory outside the heap is taken to go with the next collection.
      if (request != requests_.end() && request->first == done + 1)
        garbage = reenactment.add(holder);
      reenactment.end_epoch(allocated_[done], writer_);
    }
    const double words = std::max(words_, 1.0);
    ending_.recorder = {
        {"objects", objects_ / words}, {"slots", slots_ / words}, {"pointers", pointers_ / words}};
    writer_.finish(ending_);
  }

 private:
  void add(Life life) {
    words_ += life.words;
    objects_ += 1;
    slots_ += life.slots;
    pointers_ += life.pointers;
    if (life.words < grain_) {
      if ((passed_ += life.words) < grain_) return;
      passed_ -= grain_;
      life.words = grain_;
    }
    sample_.push_back(life);
  }

  TraceWriter writer_;
  TraceEnding ending_;
  std::uint32_t grain_;
  std::uint32_t passed_ = 0;
  std::vector<Bytes> allocated_;                         // by each epoch
  std::vector<std::pair<std::size_t, Event>> requests_;  // after so many epochs
  std::vector<Life> sample_;
  double words_ = 0, objects_ = 0, slots_ = 0, pointers_ = 0;
};

}  // namespace

std::unique_ptr<LifeObserver> thinner(const TraceFile& trace, const std::filesystem::path& output,
                                      Bytes grain) {
  return std::make_unique<Thinner>(trace, output, grain);
}

}  // namespace gcsim
