#include "analysis/measure/channel_result.hpp"

#include "analysis/measure/measured_window.hpp"
#include "analysis/measure/sample_series.hpp"
#include "runtimes/list.hpp"
#include "sim/pauses.hpp"
#include "sim/phases.hpp"
#include "sim/samples.hpp"
#include "traces/record/process_watch.hpp"
#include "traces/record/ring_reader.hpp"

namespace gcsim {
namespace {

using namespace record;

Pauses read_messages(RingReader& ring, Result& result, const MeasuredWindow& window,
                     const std::function<void(const Sample&)>& sampled) {
  Pauses pauses;
  try {
    for (Message message{}; !window.is_closed();) {
      transfer(ring, message);
      if (message == Message::event) {
        Event change;
        transfer(ring, change);
        result.settings[change.name] = change.amount;
        if (std::ranges::count(result.set_by_program, change.name) == 0) {
          result.set_by_program.push_back(change.name);
        }
      } else if (message == Message::sample) {
        Sample sample{};
        transfer(ring, sample);
        sampled(sample);
      } else {
        Stretch stretch{};
        transfer(ring, stretch);
        if (window.is_open())
          pauses.add(in_seconds(stretch.mutator_nanoseconds), in_seconds(stretch.nanoseconds));
      }
    }
  } catch (const EndOfChannel&) {
    return pauses;
  }
  return pauses;
}

std::vector<Result::Part> marked_phases(const Farewell& farewell) {
  std::vector<Result::Part> parts;
  if (farewell.phase_count < 2) return parts;
  for (const auto& [name, totals] :
       std::span(farewell.phases).first(std::min(farewell.phase_count, max_phases))) {
    parts.push_back({parts.empty() ? outside_phases : std::string(name.view()), result_of(totals)});
  }
  return parts;
}

void add_totals(const Farewell& farewell, Result& result) {
  const Result totals = result_of(farewell.totals);
  result.counts = totals.counts;
  result.time = totals.time;
}

void add_whole_run(Farewell& farewell, ProcessWatch& memory, Result& result) {
  const bool has_reported = farewell.reason != Farewell::Reason::none;
  if (!has_reported) memory.stand_in_for_exit(farewell);
  add_totals(farewell, result);
  // Only a collection or the exit reports these.
  if (!has_reported && result.counts.minor_collections == 0.0)
    result.counts.allocated_bytes = result.counts.peak_heap_bytes = {};
  if (const std::optional<Bytes> peak = memory.peak(farewell))
    result.memory.peak_resident_bytes = peak->real();
}

void add_window(const Farewell& farewell, const MeasuredWindow& window, ProcessWatch& memory,
                Result& result) {
  add_totals(farewell, result);
  result.window = window.extent();
  const std::optional<ProcessWatch::InWindow> resident = memory.peak_in_window();
  if (!resident) return;
  result.memory.peak_resident_bytes = resident->peak.real();
  result.memory.extra_bytes = std::max(resident->peak_before.real() - resident->peak.real(), 0.0);
  result.window->heap_still_grows = resident->grows;
  result.window->written_per_second = resident->written_per_second;
  if (resident->grows) result.warnings.push_back(warning::heap_still_grows());
}

}  // namespace

Result read_channel(Launch& launch, Channel& channel, Arguments arguments, MeasureOptions options) {
  const WindowTimes& times = launch.session().window;
  MeasuredWindow window(times, channel.farewell);
  RingReader ring(channel, std::chrono::milliseconds(50),
                  [&] { return window.is_overdue() || launch.is_leaving(); });
  const TraceHeader header = ring.greeting(arguments);
  ProcessWatch memory(channel.process, times);
  Result result;
  result.kind = Result::Kind::measured;
  result.model = header.runtime;
  result.command = header.command;
  result.arguments_digest = header.arguments_digest;
  result.settings = header.settings;
  result.origin = Origin::here();
  result.runs = 1;
  SampleSeries samples;
  std::optional<Publisher> publisher;
  if (options.live) {
    if (options.live->name.empty())
      options.live->name = std::filesystem::path(header.command.at(0)).filename();
    publisher.emplace(*options.live, channel);
  }
  Pauses pauses = read_messages(ring, result, window, [&](const Sample& sample) {
    if (const std::optional<Sample> inside = window.add(sample)) samples.add(*inside);
    if (publisher) publisher->update(sample);
  });

  if (channel.farewell.reason == Farewell::Reason::failure)
    throw Error("{}", interruption(channel.farewell));
  result.end = window.is_closed() ? RunEnd{RunEnd::window} : launch.end_of(channel);
  if (result.end.cause >= RunEnd::signal)
    result.warnings.push_back(warning::cut_short(result.end.text()));
  if (result.end.cause == RunEnd::exit) window.add(channel.farewell.totals);
  const std::unique_ptr<Farewell> part = times.wanted ? window.cut() : nullptr;
  if (times.wanted && !part) fail_for_empty_window(channel, result.end);
  Farewell& farewell = part ? *part : channel.farewell;
  part ? add_window(farewell, window, memory, result) : add_whole_run(farewell, memory, result);
  nearest_model(result.model).runtime().real()->complete(result, farewell);
  result.phases = options.slices > 0 ? samples.slices(farewell.totals, options.slices)
                                     : marked_phases(farewell);
  if (publisher) publisher->update(channel.farewell.totals);
  const double wall_seconds = result.window
                                  ? result.window->seconds
                                  : in_seconds(farewell.totals[Flow::wall_time] - channel.started);
  if (!farewell.lost_stretches) pauses.report(result, *result.time.total_seconds, wall_seconds);
  return result;
}

}  // namespace gcsim
