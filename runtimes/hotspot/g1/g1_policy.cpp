#include "runtimes/hotspot/g1/g1_policy.hpp"

#include <utility>

namespace gcsim::hotspot {
namespace {

constexpr int remembered_pauses = 10;

// What G1 assumes before it has seen a pause.
double first_seconds_per_byte(std::uint64_t workers) {
  return workers == 1 ? 6e-8 : workers <= 3 ? 3e-8 : workers <= 5 ? 1.5e-8 : 1e-8;
}

}  // namespace

G1Policy::G1Policy(const Settings& settings, const G1Regions& regions)
    : settings_(settings),
      regions_(regions),
      pause_goal_(static_cast<double>(settings.at("MaxGCPauseMillis")) / 1000),
      seconds_per_byte_(
          first_seconds_per_byte(pause_workers(settings, Bytes{settings.at("Xmx")}))) {
  plan_young(0, {}, {});
}

double G1Policy::share(const char* percent) const {
  return static_cast<double>(settings_.at(percent)) / 100;
}

// G1YoungGenSizer
std::pair<std::size_t, std::size_t> G1Policy::young_bounds() const {
  const auto at_least_one = [](std::size_t regions) { return std::max<std::size_t>(regions, 1); };
  const YoungFlags flags(settings_);
  const std::size_t heap = regions_.committed();
  if (const std::uint64_t ratio = settings_.at("NewRatio");
      ratio > 0 && flags.least + flags.most == Bytes{})
    return {at_least_one(heap / (ratio + 1)), at_least_one(heap / (ratio + 1))};
  const auto bound = [&](Bytes given, const char* percent) {
    return at_least_one(given > Bytes{} ? given.count / regions_.size().count
                                        : heap * settings_.at(percent) / 100);
  };
  const std::size_t least = bound(flags.least, "G1NewSizePercent");
  const std::size_t most = bound(flags.most, "G1MaxNewSizePercent");
  if (flags.least == Bytes{}) return {std::min(least, most), most};
  return {least, std::max(least, most)};
}

double G1Policy::survival(std::size_t age) const {
  return std::min(survival_[std::min(age, survival_.size() - 1)].next(), 1.0);
}

// Its survivors must be copied in time, and fit in the rest with a margin.
std::size_t G1Policy::most_eden(std::size_t limit, std::size_t free, Bytes survivor_bytes) const {
  constexpr double margin = 2.2;
  double surviving = survival(0);  // in regions. The JVM counts one age too many
  std::size_t eden = 0;
  for (; eden < limit && eden + 1 < free; ++eden) {
    surviving += survival(eden + 1);
    const double copied = survivor_bytes.real() + surviving * regions_.size().real();
    if (other_seconds_.next() + copied * seconds_per_byte_.next() > pause_goal_ ||
        margin * surviving > static_cast<double>(free - eden - 1))
      break;
  }
  return eden;
}

// G1Policy::preventive_collection_required
std::size_t G1Policy::eden_before_prevention(std::size_t room, Bytes survivor_bytes,
                                             Bytes old_bytes) const {
  if (settings_.at("jdk") < 17 || settings_.at("jdk") >= 20) return SIZE_MAX;
  constexpr double with_waste = 1.1;
  const double region = regions_.size().real();
  const double old = std::ceil(with_waste * old_bytes.real() / region);
  double young = std::min(survivors_survival_.next(), 1.0) * survivor_bytes.real() / region;
  std::size_t eden = 0;
  for (; eden < young_target_; ++eden) {
    young += survival(eden);
    // The JVM does not ask once no region is free.
    if (eden > 0 && eden < room &&
        std::ceil(with_waste * young) + old >= static_cast<double>(room - eden))
      return eden;
  }
  return SIZE_MAX;
}

void G1Policy::note_survivors(Bytes before, Bytes still_alive) {
  if (before > Bytes{}) survivors_survival_.add(still_alive.real() / before.real());
}

Bytes G1Policy::time_left_to_copy(std::size_t eden, Bytes survivor_bytes) const {
  if (const auto [least, most] = young_bounds(); least == most) return {};
  double bytes =
      (pause_goal_ - other_seconds_.next()) / seconds_per_byte_.next() - survivor_bytes.real();
  for (std::size_t age = 0; age < eden; ++age) bytes -= survival(age) * regions_.size().real();
  return Bytes{static_cast<std::uint64_t>(std::max(bytes, 0.0))};
}

void G1Policy::plan_young(std::size_t survivors, Bytes survivor_bytes, std::optional<Bytes> mixed) {
  const auto less = [](std::size_t from, std::size_t part) { return from - std::min(from, part); };
  const auto [least, most] = young_bounds();
  const auto reserve = static_cast<std::size_t>(
      std::ceil(static_cast<double>(regions_.committed()) * share("G1ReservePercent")));
  const std::size_t floor = std::max(least, survivors + 1);
  const bool is_17 = settings_.at("jdk") < 21;
  const std::size_t free = is_17 ? less(regions_.free(), reserve) : regions_.free();
  const std::size_t eden = mixed && is_17 ? 0
                                          : most_eden(less(most, survivors), free,
                                                      survivor_bytes + mixed.value_or(Bytes{}));
  const std::size_t wished = std::max(survivors + eden, floor);
  unrestrained_young_ = mixed && is_17 ? 0 : wished;
  if (is_17) {
    young_target_ = std::max(std::min(wished, free), floor);
    return;
  }
  const std::size_t borrowed = std::min(least, (reserve + 1) / 2);
  young_target_ = std::clamp(survivors + less(free + borrowed, reserve), survivors + 1, wished);
}

void G1Policy::note_pause(double now, double length) {
  pauses_.push_back({std::exchange(last_end_, now), length});
  if (pauses_.size() > remembered_pauses) pauses_.pop_front();
}

void G1Policy::note_costs(double length, double copying, Bytes copied) {
  // JDK 25 drops its first guess as soon as it knows better.
  if (other_seconds_.count() == 1 && settings_.at("jdk") >= 25) seconds_per_byte_ = {};
  if (copied > Bytes{}) seconds_per_byte_.add(copying / copied.real());
  other_seconds_.add(length - copying);
}

void G1Policy::note_survival(std::span<const Bytes> survived) {
  if (survived.empty()) return;
  survival_.resize(std::max(survival_.size(), survived.size()), Forecaster());
  for (std::size_t age = 0; age < survival_.size(); ++age) {
    const Bytes bytes = survived[survived.size() - 1 - std::min(age, survived.size() - 1)];
    survival_[age].add(bytes.real() / regions_.size().real());
  }
}

// G1HeapSizingPolicy::young_collection_expansion_amount
std::size_t G1Policy::growth() {
  if (pauses_.empty()) return 0;
  const double goal = 1 / (1 + static_cast<double>(settings_.at("GCTimeRatio")));
  const auto committed = static_cast<double>(regions_.committed());
  const auto most = static_cast<double>(regions_.most());
  const double limit = committed <= most / 2 ? std::max(goal * committed / (most / 2), 0.01) : goal;
  const auto share_since = [&](std::size_t first) {
    double paused = 0;
    for (std::size_t i = first; i < pauses_.size(); ++i) paused += pauses_[i].length;
    return std::min(paused / std::max(last_end_ - pauses_[first].previous_end, 1e-9), 1.0);
  };
  if (const double last = share_since(pauses_.size() - 1); last > limit) {
    ++over_.count;
    over_.sum += last;
  }
  const bool long_since = over_.pauses_since_first == remembered_pauses;
  if (over_.count < 4 && !(long_since && share_since(0) > limit)) {
    if (over_.count > 0 && ++over_.pauses_since_first > remembered_pauses) over_ = {};
    return 0;
  }
  const double excess = ((long_since ? share_since(0) : over_.sum / over_.count) - limit) / goal;
  over_ = {};
  const auto initial = static_cast<double>(regions_.needed_for(Bytes{settings_.at("Xms")}));
  if (committed < initial / 4)
    return static_cast<std::size_t>(std::ceil((initial - committed) / 2));
  const double factor =
      excess < 1 ? std::max(excess, 0.2) : std::clamp(1 + (excess - 1.5) / 2, 1.0, 2.0);
  return static_cast<std::size_t>(std::ceil(factor * std::min(committed, (most - committed) / 5)));
}

void G1Policy::note_old_allocation(Bytes bytes, double seconds) {
  if (seconds > 1e-6) old_allocation_rate_.add(bytes.real() / seconds);
}

// Marking should end before the old generation has taken what the young one needs.
Bytes G1Policy::marking_threshold() const {
  const Bytes committed = regions_.size() * regions_.committed();
  if (settings_.at("G1UseAdaptiveIHOP") == 0 ||
      std::min(marking_seconds_.count(), old_allocation_rate_.count()) < 3)
    return committed * settings_.at("InitiatingHeapOccupancyPercent") / 100;
  const double waste = share("G1HeapWastePercent");
  const double target =
      std::min((regions_.size() * regions_.most()).real() * (1 - waste - share("G1ReservePercent")),
               committed.real() * (1 - waste));
  const double needed = marking_seconds_.next() * old_allocation_rate_.next() +
                        (regions_.size() * unrestrained_young_).real();
  return Bytes{static_cast<std::uint64_t>(std::max(target - needed, 0.0))};
}

}  // namespace gcsim::hotspot
