#include "analysis/inference/correction.hpp"

#include <cmath>
#include <numeric>

namespace gcsim {
namespace {

// From the development programs.
constexpr FigureTrend::Doubt longest_pause_doubt{0.2, 0.15, 0.12, 0.2};
constexpr FigureTrend::Doubt long_pauses_doubt{0.2, 0.15, 0.06, 0.1};
// How long the program waits for other things is all but unknown, and the same at any setting.
constexpr FigureTrend::Doubt paused_share_doubt{1, 0.15, 0.06, 0.05};
FigureTrend::Doubt memory_doubt(ErrorRange errors) {
  const double whole = std::log(errors.memory) / nine_in_ten;
  return {0.6 * whole, 0.6 * whole, 0.5 * whole, 0};
}

// A heap that was still growing gives only a lower bound.
std::vector<Observation> with_final_memory(std::span<const Observation> observations) {
  std::vector<Observation> all(observations.begin(), observations.end());
  for (auto& [predicted, measured] : all) {
    Figure& peak = measured.memory.peak_resident_bytes;
    if (measured.still_grows()) peak = std::max(peak, predicted.memory.peak_resident_bytes);
  }
  return all;
}

// Major time that the model lacks altogether counts as that of slices.
void set_parts(Result& result, const TimeParts& parts) {
  const auto [minor, major, mutator] = parts;
  const auto time = result.time;
  const auto share = [&](Figure kind) { return *kind / std::max(*time.major_seconds, 1e-12); };
  const double full = share(time.explicit_seconds);
  const double compaction = share(time.compaction_seconds);
  const double slices = time.major_seconds > 0.0 ? share(time.slice_seconds) : 1;
  set_times(result, {minor, major * slices, major * full, major * compaction}, mutator);
  if (time.gc_seconds > 0.0)
    scale_figures({&result.work.cycles}, *result.time.gc_seconds / *time.gc_seconds);
}

void scale_times(Result& result, const TimeParts& factors) {
  const auto [minor, major, mutator] = time_parts(result);
  set_parts(result, {minor * factors[0], major * factors[1], mutator * factors[2]});
}

// The mutator's row takes up the rest, as page faults are in all three parts.
void scale_profile(Result& result, const TimeParts& before, const TimeParts& factors) {
  using enum Activity;
  Tally& rows = result.activity_seconds;
  if (rows.size() != activities) return;
  for (const Activity it : {roots, promotion, allocation, waiting})
    rows[ordinal(it)].second *= factors[0];
  for (const Activity it : {marking, page_table, weak, sweeping, compaction})
    rows[ordinal(it)].second *= factors[1];
  if (before[0] == 0) rows[ordinal(promotion)].second = *result.time.minor_seconds;
  if (before[1] == 0) rows[ordinal(marking)].second = *result.time.major_seconds;
  double rest = *result.time.total_seconds;
  for (const auto& row : rows) rest -= row.second;
  rows[ordinal(mutator)].second = std::max(0.0, rows[ordinal(mutator)].second + rest);
}

}  // namespace

Correction::Correction(std::span<const Observation> observations, ErrorRange without,
                       ErrorRange with_one)
    : without_(without),
      times_(observations, without, with_one),
      memory_("peak_resident_bytes", with_final_memory(observations), memory_doubt(without)),
      longest_pause_("max_seconds", observations, longest_pause_doubt),
      long_pauses_("p99_seconds", observations, long_pauses_doubt),
      paused_share_("paused_share", observations, paused_share_doubt) {
  if (observations.empty()) return;
  current_ = observations.front().predicted;
  correct_times(*current_);
}

void Correction::apply(Result& predicted) const {
  const Place place(predicted);
  if (current_) correct_times(predicted);
  add_time_ranges(predicted);
  correct_memory(predicted, place);
  Figure& most = predicted.memory.peak_resident_bytes_high;
  most = std::max(*most, std::round(predicted.memory_in_the_long_run()));
  correct_pauses(predicted, place);
}

double Correction::change_error(const Result& from, const Result& to) const {
  return nine_in_ten * times_.change_deviation(from, to);
}

void Correction::correct_times(Result& result) const {
  const TimeParts corrected = times_.corrected(result);
  const TimeParts before = time_parts(result);
  TimeParts factors{};
  std::ranges::transform(corrected, before, factors.begin(),
                         [](double now, double then) { return then > 0 ? now / then : 1; });
  set_parts(result, corrected);
  scale_profile(result, before, factors);
  for (auto* parts : {&result.phases, &result.domains}) {
    for (Result::Part& part : *parts) scale_times(part.result, factors);
  }
}

// Once the current settings are measured, only the change from them is in doubt.
void Correction::add_time_ranges(Result& result) const {
  auto& time = result.time;
  double ratio = without_.ratio;
  double whole = without_.total;
  if (current_) {
    ratio = std::exp(nine_in_ten * times_.ratio_deviation(result));
    whole = 1 + std::hypot(change_error(*current_, result) / std::max(*time.total_seconds, 1e-12),
                           nine_in_ten * times_.noise());
  }
  const auto share = [&](double factor) {
    const double collector = *time.gc_seconds * factor;
    return collector == 0 ? 0 : collector / (collector + *time.mutator_seconds);
  };
  time.gc_share_low = share(1 / ratio);
  time.gc_share_high = share(ratio);
  time.total_seconds_low = *time.total_seconds / whole;
  time.total_seconds_high = *time.total_seconds * whole;
}

// The range comes in with what one growth step more or less would do.
void Correction::correct_memory(Result& result, const Place& place) const {
  auto& memory = result.memory;
  const double peak = *memory.peak_resident_bytes;
  const double factor = memory_.factor(place);
  const double margin = std::exp(nine_in_ten * memory_.deviation(place));
  memory.peak_resident_bytes = std::round(peak * factor);
  if (memory_.is_measured(place)) {
    memory.peak_resident_bytes_low = memory.peak_resident_bytes_high = memory.peak_resident_bytes;
    return;
  }
  memory.peak_resident_bytes_low =
      std::round(factor * std::min(peak / margin, memory.peak_resident_bytes_low.value_or(peak)));
  memory.peak_resident_bytes_high =
      std::round(factor * std::max(peak * margin, memory.peak_resident_bytes_high.value_or(peak)));
}

void Correction::correct_pauses(Result& result, const Place& place) const {
  if (Figure& share = result.time.paused_share)
    share = std::min(*share * paused_share_.factor(place), 1.0);
  auto& pauses = result.pauses;
  scale_figures({&pauses.max_seconds}, longest_pause_.factor(place));
  scale_figures({&pauses.p99_seconds}, long_pauses_.factor(place));
  scale_figures({&pauses.p50_seconds, &pauses.p90_seconds}, times_.factors(place).front());
  for (const auto& [shorter, longer] : {std::pair{&pauses.p99_seconds, &pauses.max_seconds},
                                        {&pauses.p90_seconds, &pauses.p99_seconds},
                                        {&pauses.p50_seconds, &pauses.p90_seconds}}) {
    if (*shorter && *longer) *shorter = std::min(*shorter, *longer);
  }
  // The top comes in with the length of a pause that the model narrowly avoided.
  if (longest_pause_.is_measured(place)) pauses.max_seconds_high.reset();
  pauses.max_seconds_high = std::max(pauses.max_seconds, pauses.max_seconds_high);
  pauses.p99_seconds_high = pauses.p99_seconds;
  if (auto& window = result.window) {
    for (const auto& [coming, top] :
         {std::pair{&window->coming_max_seconds, &pauses.max_seconds_high},
          {&window->coming_p99_seconds, &pauses.p99_seconds_high}}) {
      *coming *= times_.factors(place)[1];
      if (*coming > 0) *top = std::max(top->value_or(0), *coming);
    }
  }
  scale_figures({&pauses.max_seconds_high},
                std::exp(nine_in_ten * longest_pause_.deviation(place)));
  scale_figures({&pauses.p99_seconds_high}, std::exp(nine_in_ten * long_pauses_.deviation(place)));
}

}  // namespace gcsim
