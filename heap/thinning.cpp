#include "heap/thinning.hpp"

#include <algorithm>

#include "heap/lifetimes.hpp"
#include "traces/writer.hpp"

namespace gcsim {
namespace {

constexpr Object holder{Bytes{16}, 1};

class LifeSampler final : public TraceSink {
 public:
  explicit LifeSampler(Bytes grain) : grain_(to_words(grain).count) {
    lifetimes_.take_objects_as_recorded();
  }

  void epoch(const Epoch& epoch) override {
    Bytes bytes = epoch.totals.young_bytes;
    for (const Object& object : epoch.objects) bytes += object.size * !object.born_young();
    allocated.push_back(bytes);
    lifetimes_.epoch(epoch);
  }
  void event(const Event& event) override {
    if (event.kind >= EventKind::minor && event.kind <= EventKind::compact)
      requests.emplace_back(allocated.size(), event);
    lifetimes_.event(event);
  }
  void finish() { lifetimes_.finish(); }

  std::vector<Bytes> allocated;                         // by each epoch
  std::vector<std::pair<std::size_t, Event>> requests;  // after so many epochs
  std::vector<Life> sample;
  double words = 0, objects = 0, slots = 0, pointers = 0;

 private:
  void add(Life life) {
    words += life.words;
    objects += 1;
    slots += life.slots;
    pointers += life.pointers;
    if (life.words < grain_) {
      if ((passed_ += life.words) < grain_) return;
      passed_ -= grain_;
      life.words = grain_;
    }
    sample.push_back(life);
  }

  std::uint32_t grain_;
  std::uint32_t passed_ = 0;
  Lifetimes lifetimes_{[this](std::span<const Life> lives) {
    for (const Life& life : lives) add(life);
  }};
};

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

 private:
  struct Held {
    ObjectId object;
    std::uint32_t root;
  };

  ObjectId add(const Object& object) {
    epoch_.objects.push_back(object);
    epoch_.slots.resize(epoch_.slots.size() + object.slots);
    epoch_.totals.young_bytes += object.size;
    return std::exchange(next_, next_ + 1);
  }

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

}  // namespace

void thin_trace(const TraceFile& trace, const std::filesystem::path& output, Bytes grain) {
  TraceWriter writer(output, trace.header());
  LifeSampler sampler(grain);
  trace.read(sampler);
  sampler.finish();

  const std::vector<Step> steps = steps_of(sampler.sample);
  Reenactment reenactment(sampler.sample);
  auto step = steps.begin();
  auto request = sampler.requests.begin();
  for (std::size_t done = 0;; ++done) {
    for (; request != sampler.requests.end() && request->first == done; ++request)
      writer.event(request->second);
    if (done == sampler.allocated.size()) break;
    for (; step != steps.end() && step->epoch <= done + 1; ++step) reenactment.take(*step);
    reenactment.end_epoch(sampler.allocated[done], writer);
  }

  TraceEnding ending = trace.summary().ending;
  const double words = std::max(sampler.words, 1.0);
  ending.recorder = {{"objects", sampler.objects / words},
                     {"slots", sampler.slots / words},
                     {"pointers", sampler.pointers / words}};
  writer.finish(ending);
}

}  // namespace gcsim
