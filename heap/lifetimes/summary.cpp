#include "heap/lifetimes/summary.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace gcsim {
namespace {

constexpr std::uint64_t most_columns = 4096;
// Rung r is for intervals of up to 2^((r + first_rung) / 2) words: from 2k to 256M.
constexpr int first_rung = 22;
constexpr int rungs = 35;
constexpr Words gathered_allocation{2048};
constexpr Words never{~std::uint64_t{0}};

// `rungs` if the span is longer than any nursery.
int rung_of(Words span) {
  const std::uint64_t words = std::clamp<std::uint64_t>(span.count, 2, 1 << 30);
  return std::clamp(static_cast<int>(std::bit_width(words * words - 1)) - first_rung, 0, rungs);
}

class Summariser final : public LifeObserver {
 public:
  Summariser(Words length, Summary& summary)
      : shift_(std::max<int>(12, std::bit_width(length.count / most_columns))),
        columns_((length.count >> shift_) + 2),
        summary_(summary),
        born_(columns_),
        spans_(columns_ * rungs) {
    summary_.column = Words{std::uint64_t{1} << shift_};
    summary_.live.resize(columns_);
    summary_.names = {""};
  }

  void epoch(const Epoch& epoch) override {
    const Allocation allocation = allocation_of(epoch);
    clock_.push_back(clock_.back() + allocation.young);
    summary_.live[column(clock_.back()) + 1].globals = epoch.totals.root_counts[0];
    if (allocation.old > Words{}) add_direct(epoch, allocation);
    if (!epoch.domains.parts.empty()) add_domains(epoch.domains);
  }

  void event(const Event& event, Lifetimes& lifetimes) override {
    if (event.kind == EventKind::finaliser || event.kind == EventKind::indirection ||
        event.kind == EventKind::phase_begin || event.kind == EventKind::phase_end)
      return;
    flush_direct();
    auto name = std::ranges::find(summary_.names, event.name);
    if (name == summary_.names.end()) name = summary_.names.insert(name, event.name);
    watched_.emplace_back(summary_.moments.size(), lifetimes.watch(event.object));
    summary_.moments.push_back({clock_.back(),
                                {},
                                {},
                                {},
                                event.amount,
                                event.limit,
                                {},
                                static_cast<std::uint32_t>(name - summary_.names.begin()),
                                event.kind});
  }

  void lives(std::span<const Life> lives) override {
    for (const Life& life : lives) add(life);
  }

  void finish(const Lifetimes& lifetimes) override {
    flush_direct();
    summary_.length = clock_.back();
    for (const auto& [moment, place] : watched_) {
      const Life& life = lifetimes.watched()[place];
      const Words time = summary_.moments[moment].time;
      summary_.moments[moment].object =
          life.words > 0 ? lifespan(life) : Summary::Lifespan{time, time, time};
    }
    accumulate_live();
    accumulate_curves();
    Summary::Shape& shape = summary_.per_word;
    for (double* total : {&shape.objects, &shape.slots, &shape.pointers})
      *total /= std::max(words_, 1.0);
    shape.large_young_words /= std::max(std::reduce(born_.begin(), born_.end()), 1.0);
  }

 private:
  // The spans that begin or end in one column.
  struct Edges {
    double anchored = 0;
    double opened = 0;  // words anchored, less words that died
    double area = 0;    // the same, each times what is left of the column
  };

  [[nodiscard]] std::size_t column(Words time) const {
    return std::min<std::size_t>(time.count >> shift_, columns_ - 2);
  }

  [[nodiscard]] Summary::Lifespan lifespan(const Life& life) const {
    return {clock_[life.anchor], clock_[life.birth],
            life.death == Life::forever ? never : clock_[life.death]};
  }

  void add_direct(const Epoch& epoch, Allocation allocation) {
    Words block;
    for (const Object& object : epoch.objects) {
      if (starts_young(object)) continue;
      block = Words{words_of(object)} + (object.placement == Placement::carved ? block : Words{});
      direct_.largest = std::max(direct_.largest, block);
      if (is_buffer(object))
        direct_.unwritten +=
            to_words(object.size - summary_.unwritten.heap.written_part(object.size));
    }
    direct_.direct.unmarshalled += allocation.unmarshalled;
    direct_.direct.large += allocation.large;
    if ((direct_.direct.old += allocation.old) >= gathered_allocation) flush_direct();
  }

  // Each domain's minor heap is taken to be touched as far as it fills when the first is full.
  void add_domains(const Domains& domains) {
    constexpr Words usual_nursery{256 << 10};
    if (shared_from_ == never) shared_from_ = clock_[clock_.size() - 2];
    fills_.add(domains);
    const Sharing sharing = fills_.sharing(usual_nursery);
    if ((clock_.back() - shared_from_).real() < sharing.breadth * usual_nursery.real()) return;
    summary_.sharing.push_back({std::exchange(shared_from_, clock_.back()), sharing});
    fills_.empty();
  }

  void flush_direct() {
    direct_.time = clock_.back();
    if (direct_.direct.old > Words{}) summary_.moments.push_back(std::exchange(direct_, {}));
  }

  void add(const Life& life) {
    const auto [anchor, birth, death] = lifespan(life);
    const double words = life.words;
    words_ += words;
    summary_.per_word.objects += 1;
    summary_.per_word.slots += life.slots;
    summary_.per_word.pointers += life.pointers;
    add_live(birth, life, 1);
    if (death != never) add_live(death, life, -1);
    if (!life.young) return;
    born_[column(birth)] += words;
    if (life.words > largest_pooled) summary_.per_word.large_young_words += words;
    const int rung = life.anchor == 0 ? rungs : rung_of(death - anchor);
    if (rung == rungs) return;
    add_edge(anchor, rung, words).anchored += words;
    add_edge(death, rung, -words);
  }

  void add_live(Words time, const Life& life, double sign) {
    Summary::Live& change = summary_.live[column(time) + 1];
    change.words += sign * life.words;
    if (life.words > largest_pooled) change.large_words += sign * life.words;
    if (!life.ephemeron) return;
    change.ephemerons += sign;
    change.ephemeron_words += sign * life.words;
  }

  Edges& add_edge(Words time, int rung, double words) {
    const std::size_t at = column(time);
    Edges& edges = spans_[at * rungs + rung];
    edges.opened += words;
    edges.area +=
        words * static_cast<double>(static_cast<std::int64_t>(((at + 1) << shift_) - time.count));
    return edges;
  }

  void accumulate_live() {
    for (std::size_t i = 1; i < columns_; ++i) {
      const Summary::Live& before = summary_.live[i - 1];
      Summary::Live& live = summary_.live[i];
      live = {before.words + live.words, before.ephemerons + live.ephemerons,
              before.ephemeron_words + live.ephemeron_words, std::max(before.globals, live.globals),
              before.large_words + live.large_words};
    }
  }

  // Each rung takes in the shorter spans of the rungs below it.
  void accumulate_curves() {
    summary_.curves.resize(columns_ * rungs);
    std::array<double, rungs> outlasting{};
    std::array<double, rungs> open{};
    for (std::size_t at = 0; at < columns_; ++at) {
      Edges shorter;
      for (int rung = 0; rung < rungs; ++rung) {
        const Edges& own = spans_[at * rungs + rung];
        shorter = {shorter.anchored + own.anchored, shorter.opened + own.opened,
                   shorter.area + own.area};
        summary_.curves[rung * columns_ + at] = {
            outlasting[rung], open[rung] + shorter.area / summary_.column.real()};
        outlasting[rung] += born_[at] - shorter.anchored;
        open[rung] += shorter.opened;
      }
    }
  }

  int shift_;
  std::size_t columns_;
  Summary& summary_;
  std::vector<Words> clock_{Words{}};  // at each boundary
  std::vector<double> born_;
  std::vector<Edges> spans_;
  double words_ = 0;
  Summary::Moment direct_{};
  DomainFills fills_;
  Words shared_from_ = never;
  std::vector<std::pair<std::size_t, std::size_t>> watched_;  // a moment, and its object's life
};

struct Position {
  std::size_t index;
  double beyond;  // towards the next, from 0 to 1
};

Position locate(double place, std::size_t count) {
  const double clamped = std::clamp(place, 0.0, static_cast<double>(count - 1));
  const std::size_t index = std::min(static_cast<std::size_t>(clamped), count - 2);
  return {index, clamped - static_cast<double>(index)};
}

double between(double from, double to, double fraction) { return from + (to - from) * fraction; }

}  // namespace

// See Note [spans].
double Summary::promoted(Words from, Words to) const {
  if (to <= from) return 0;
  const Position rung = locate(2 * std::log2((to - from).real()) - first_rung, rungs);
  const Position start = locate(from.real() / column.real(), live.size());
  const Position end = locate(to.real() / column.real(), live.size());
  const auto on_rung = [&](std::size_t index) {
    const Curves* row = &curves[index * live.size()];
    const auto outlasting = [&](Position at) {
      return between(row[at.index].outlasting, row[at.index + 1].outlasting, at.beyond);
    };
    return outlasting(end) - outlasting(start) + row[end.index].in_flight;
  };
  return std::clamp(between(on_rung(rung.index), on_rung(rung.index + 1), rung.beyond), 0.0,
                    (to - from).real());
}

Summary::Live Summary::live_at(Words time) const {
  const Position at = locate(time.real() / column.real(), live.size());
  Live result = live[at.index + 1];
  result.words = between(live[at.index].words, result.words, at.beyond);
  result.large_words = between(live[at.index].large_words, result.large_words, at.beyond);
  return result;
}

std::unique_ptr<LifeObserver> summariser(const TraceFile& trace, Summary& summary) {
  summary.unwritten = trace.summary().ending.unwritten;
  return std::make_unique<Summariser>(to_words(trace.summary().young_bytes), summary);
}

Summary summarise(const TraceFile& trace, YoungWeakness weakness) {
  Summary summary;
  find_lifetimes(trace, {.weakness = weakness}, {summariser(trace, summary).get()});
  return summary;
}

Words Summary::most_promotion(Words nursery) const {
  constexpr std::uint64_t places = 32;
  const Words interval = std::min(nursery, length * 3 / 4);
  double most = 0;
  for (std::uint64_t i = 0; i < places; ++i) {
    const Words from = (length - interval) * i / places;
    most = std::max(most, promoted(from, from + interval));
  }
  return whole_words(most);
}

Summary Summary::at_its_fullest() const {
  Summary it = *this;
  std::ranges::fill(it.live, std::ranges::max(live, {}, &Live::words));
  it.moments.clear();
  it.sharing.clear();
  return it;
}

}  // namespace gcsim
