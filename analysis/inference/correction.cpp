#include "analysis/inference/correction.hpp"

#include <cmath>

namespace gcsim {
namespace {

// Major time that the model lacks altogether counts as that of slices.
void set_parts(Result& result, const TimeParts& parts) {
  const auto [minor, major, mutator, rest] = parts;
  const auto time = result.time;
  const auto share = [&](Figure kind) { return *kind / std::max(*time.major_seconds, 1e-12); };
  const double full = share(time.explicit_seconds);
  const double compaction = share(time.compaction_seconds);
  const double slices = time.major_seconds > 0.0 ? share(time.slice_seconds) : 1;
  set_times(result, {minor, major * slices, major * full, major * compaction}, mutator);
  if (result.tree.cpu_seconds) result.tree.cpu_seconds = *result.time.total_seconds + rest;
  if (time.gc_seconds > 0.0)
    scale_figures({&result.work.cycles}, *result.time.gc_seconds / *time.gc_seconds);
}

void scale_times(Result& result, const TimeParts& factors) {
  const auto [minor, major, mutator, rest] = time_parts(result);
  set_parts(result, {minor * factors[0], major * factors[1], mutator * factors[2], rest});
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

// The seconds by which each part moves for a unit of its error.
Term time_term(const Result& result, double scale) {
  Term term{Place(result), {}};
  for (const double part : time_parts(result))
    term.weights.push_back(scale * (part + padding_of(result)));
  if (!result.tree.cpu_seconds) term.weights.back() = 0;
  return term;
}

// Of GC time over mutator time.
std::vector<double> share_weights(const Result& result) {
  const double minor = *result.time.minor_seconds / std::max(*result.time.gc_seconds, 1e-12);
  return {minor, 1 - minor, -1, 0};
}

void scale_delay(Figure& delay, double factor) {
  if (delay) delay = std::max((*delay + unnoticed_delay) * factor - unnoticed_delay, 0.0);
}

// Where runs were of less modelled work than the padding, their factor is of time that the model
// lacks, such as G1's refinement. That is a difference, and must not multiply further work.
double corrected_part(double modelled, double most_in_runs, double padding, double factor) {
  const double further = std::max(modelled - most_in_runs, 0.0);
  const double of_prices = std::pow(factor, most_in_runs / (most_in_runs + padding));
  return std::max((modelled - further + padding) * factor - padding + further * of_prices, 0.0);
}

// The priors are of predictions that were scaled to a run. Before that, each has this error too.
void widen(Prior& prior, double factor) {
  for (Doubt& it : prior.figures) it.common = std::hypot(it.common, std::log(factor) / nine_in_ten);
}

}  // namespace

Correction::Correction(std::span<const Observation> observations, Priors priors,
                       ErrorRange unmeasured)
    : unmeasured_(unmeasured) {
  Prior& time = priors.find(time_key)->second;
  // The line may reach the command's other processes, of which there is no model.
  time.figures.push_back(time.figures.front());
  widen(time, unmeasured.ratio);
  widen(priors.find(memory_key)->second, unmeasured.memory);
  // How long a program waits for other things is all but unknown, and the same at any setting.
  widen(priors.find(paused_key)->second, 5);
  priors.emplace(delay_key, priors.find(long_pauses_key)->second);
  std::vector keys(corrected_keys.begin(), corrected_keys.end());
  keys.push_back(delay_key);
  for (const std::string_view key : keys) {
    std::vector<Sighting> seen;
    for (const auto& [predicted, measured] : observations)
      seen.push_back(sighting_of(key, predicted, measured));
    models_.emplace(key, ErrorModel(priors.find(key)->second, seen));
  }
  for (const auto& [predicted, measured] : observations) {
    if (const Figure full = predicted.memory.full_heap_bytes;
        full && measured.memory.peak_resident_bytes)
      most_over_full_heap_ =
          std::max(most_over_full_heap_, Figure(*measured.memory.peak_resident_bytes - *full));
    TimeParts& most = most_modelled_[predicted.model];
    std::ranges::transform(most, time_parts(predicted), most.begin(), std::ranges::max);
    if (measured_.emplace_back(predicted).is(measured_.front()))
      current_runs_ += std::max(static_cast<double>(measured.runs), 1.0);
  }
  if (!observations.empty()) adjust(current_.emplace(observations.front().predicted));
}

void Correction::adjust(Result& predicted) const {
  if (measured_.empty()) return;
  adjust_times(predicted);
  adjust_pauses(predicted);
  auto& memory = predicted.memory;
  const double factor = of(memory_key).factors(Place(predicted)).front();
  if (memory.full_heap_bytes) *memory.full_heap_bytes += *memory.peak_resident_bytes * (factor - 1);
  scale_figures({&memory.peak_resident_bytes, &memory.peak_resident_bytes_low,
                 &memory.peak_resident_bytes_high, &memory.steady_resident_bytes},
                factor);
}

void Correction::apply(Result& predicted) const {
  const Figure modelled = predicted.memory.full_heap_bytes;
  adjust(predicted);
  // The compiler's peak comes by chance. What one run took beside its heap, any setting may.
  if (auto& memory = predicted.memory; modelled && most_over_full_heap_)
    memory.compiler_peak_bytes =
        std::max(*modelled + *most_over_full_heap_ - *memory.full_heap_bytes, 0.0);
  // These come in with what a course that the model narrowly avoided would do. A run settles that.
  const Place place(predicted);
  if (std::ranges::any_of(measured_, [&](const Place& it) { return it.is(place); })) {
    predicted.memory.peak_resident_bytes_low.reset();
    predicted.memory.peak_resident_bytes_high.reset();
    predicted.pauses.max_seconds_high.reset();
  }
  add_time_ranges(predicted);
  add_memory_range(predicted);
  add_pause_ranges(predicted);
}

double Correction::change_error(const Result& from, const Result& to) const {
  return of(time_key).range(std::array{time_term(to, 1), time_term(from, -1)});
}

double Correction::change_deviation(std::string_view key, const Result& from, const Result& to,
                                    std::span<const Planned> planned) const {
  std::vector<Sighting> runs;
  for (const Planned& it : planned)
    runs.emplace_back(sighting_of(key, it.at, it.at)).runs = it.runs;
  const double scale = 1 / std::max(from.command_seconds(), 1e-12);
  return of(key).deviation(key == time_key
                               ? std::array{time_term(to, scale), time_term(from, -scale)}
                               : std::array{Term{Place(to), {1}}, Term{Place(from), {-1}}},
                           runs);
}

double Correction::noise(std::string_view key, const Result& at) const {
  if (models_.contains(key)) return of(key).noise(0);
  const std::vector<double> weights = share_weights(at);
  double ratio = 0;
  for (std::size_t i = 0; i < weights.size(); ++i)
    ratio = std::hypot(ratio, weights[i] * of(time_key).noise(i));
  return ratio * (1 - *at.time.gc_share);
}

double Correction::margin(std::string_view key, const Result& predicted) const {
  const double error = of(key).range(std::array{Term{Place(predicted), {1}}},
                                     key == memory_key ? heavy_tails : lighter_tails);
  return std::exp(std::hypot(error, nine_in_ten * of(key).noise(0)));
}

void Correction::adjust_times(Result& result) const {
  const std::vector<double> padded = of(time_key).factors(Place(result));
  const double padding = padding_of(result);
  const double total = std::max(*result.time.total_seconds, 1e-12);
  const TimeParts before = time_parts(result);
  const TimeParts& most =
      most_modelled_.at(most_modelled_.contains(result.model) ? result.model : current_->model);
  TimeParts after{};
  TimeParts factors{};
  for (std::size_t i = 0; i < after.size(); ++i) {
    after[i] = corrected_part(before[i], most[i], padding, padded[i]);
    factors[i] = before[i] > 0 ? after[i] / before[i] : 1;
  }
  set_parts(result, after);
  scale_profile(result, before, factors);
  scale_figures({&result.time.total_seconds_low, &result.time.total_seconds_high},
                *result.time.total_seconds / total);
  scale_figures({&result.pauses.p50_seconds, &result.pauses.p90_seconds}, factors[0]);
  if (auto& window = result.window) {
    window->coming_max_seconds *= factors[1];
    window->coming_p99_seconds *= factors[1];
    window->coming_delay_seconds *= factors[1];
  }
  for (auto* parts : {&result.phases, &result.domains}) {
    for (Result::Part& part : *parts) scale_times(part.result, factors);
  }
}

void Correction::adjust_pauses(Result& result) const {
  const Place place(result);
  if (Figure& share = result.time.paused_share)
    share = std::min(*share * of(paused_key).factors(place).front(), 1.0);
  auto& pauses = result.pauses;
  scale_figures({&pauses.max_seconds, &pauses.max_seconds_high},
                of(longest_key).factors(place).front());
  scale_figures({&pauses.p99_seconds, &pauses.p99_seconds_high},
                of(long_pauses_key).factors(place).front());
  scale_delay(pauses.delay_seconds, of(delay_key).factors(place).front());
  for (const auto& [shorter, longer] : {std::pair{&pauses.p99_seconds, &pauses.max_seconds},
                                        {&pauses.p90_seconds, &pauses.p99_seconds},
                                        {&pauses.p50_seconds, &pauses.p90_seconds}}) {
    if (*shorter && *longer) *shorter = std::min(*shorter, *longer);
  }
}

// Once the current settings are measured, only the change from them is in doubt.
void Correction::add_time_ranges(Result& result) const {
  auto& time = result.time;
  double ratio = unmeasured_.ratio;
  double whole = unmeasured_.total;
  if (current_) {
    const ErrorModel& model = of(time_key);
    const double error = model.deviation(std::array{Term{Place(result), share_weights(result)}});
    const double run = noise("gc_share", result) / std::max(1 - *time.gc_share, 1e-3);
    ratio = std::exp(nine_in_ten * std::hypot(error, run));
    whole = 1 + std::hypot(change_error(*current_, result) / std::max(*time.total_seconds, 1e-12),
                           nine_in_ten * model.speed() / std::sqrt(current_runs_));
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

// A server does run on after its window.
void Correction::add_memory_range(Result& result) const {
  auto& memory = result.memory;
  const double peak = *memory.peak_resident_bytes;
  const double factor = current_ ? margin(memory_key, result) : unmeasured_.memory;
  memory.peak_resident_bytes_low =
      std::min(peak / factor, memory.peak_resident_bytes_low.value_or(peak));
  memory.peak_resident_bytes_high =
      std::max({peak * factor, memory.peak_resident_bytes_high.value_or(peak),
                result.bytes_if_peaks_meet - memory.extra_bytes.value_or(0),
                result.window ? result.memory_in_the_long_run() : 0});
}

void Correction::add_pause_ranges(Result& result) const {
  auto& pauses = result.pauses;
  pauses.max_seconds_high = std::max(pauses.max_seconds, pauses.max_seconds_high);
  pauses.p99_seconds_high = pauses.p99_seconds;
  pauses.delay_seconds_high = pauses.delay_seconds;
  if (const auto& window = result.window) {
    for (const auto& [coming, top] :
         {std::pair{window->coming_max_seconds, &pauses.max_seconds_high},
          {window->coming_p99_seconds, &pauses.p99_seconds_high},
          {window->coming_delay_seconds, &pauses.delay_seconds_high}}) {
      if (coming > 0) *top = std::max(top->value_or(0), coming);
    }
  }
  scale_figures({&pauses.max_seconds_high}, margin(longest_key, result));
  scale_figures({&pauses.p99_seconds_high}, margin(long_pauses_key, result));
  scale_delay(pauses.delay_seconds_high, margin(delay_key, result));
  if (const Figure share = result.time.paused_share)
    result.time.paused_share_high = std::min(*share * margin(paused_key, result), 1.0);
}

}  // namespace gcsim
