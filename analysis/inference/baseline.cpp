#include "analysis/inference/baseline.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "traces/error.hpp"

namespace gcsim {
namespace {

// A program's allocation repeats to within a little, unless weak tables feed back on it.
constexpr double allocation_tolerance = 0.02;

constexpr double another_input = 1.15;

// What a JVM allocates as it starts differs a little by its collector.
double allocation_ratio(const Result& measured, const TraceFile& trace) {
  constexpr Bytes start_up{1 << 20};
  const double recorded = trace.summary().allocated().real();
  const double allocated = comparable(measured, trace).counts.allocated_bytes.value_or(recorded);
  return std::abs(allocated - recorded) < start_up.real() ? 1 : allocated / recorded;
}

std::string program_of(const std::vector<std::string>& command) {
  return command.empty() ? "" : std::filesystem::path(command.front()).filename().string();
}

}  // namespace

Result comparable(Result measured, const TraceFile& trace) {
  const TraceEnding& ending = trace.summary().ending;
  if (!measured.is_open_ended() && !ending.window && ending.end.cause == RunEnd::exit)
    return measured;
  return on_equal_work(std::move(measured), trace.summary().allocated().real());
}

void check_same_work(const Result& measured, const TraceFile& trace) {
  const RunEnd recorded = trace.summary().ending.end;
  const bool is_whole = recorded.cause == RunEnd::exit && !trace.summary().ending.window;
  const bool is_cut_short =
      is_crash(measured.end.signal_number) || (is_whole && measured.is_open_ended());
  const double ratio = allocation_ratio(measured, trace);
  if (!is_cut_short && std::max(ratio, 1 / ratio) <= another_input) return;
  std::string cause =
      fmt::format("it is of another program or input: it allocated {:.2f} times as much", ratio);
  if (is_cut_short || (measured.end.status != 0 && measured.end.status != recorded.status))
    cause = measured.window ? "it is of a window, and the trace is not" : measured.end.text();
  throw Error("{}. Measure the same run as {} holds", cause, trace.path().string());
}

Warnings mismatches(std::string_view what, const Result& measured, const TraceFile& trace) {
  const std::string recorded = program_of(trace.header().command);
  const std::string run = program_of(measured.command);
  if (!recorded.empty() && !run.empty() && recorded != run) {
    return {warning::another_program(what, run, recorded)};
  }
  const double ratio = allocation_ratio(measured, trace);
  if (std::abs(ratio - 1) > allocation_tolerance) {
    return {warning::another_input(what, fmt::format("{:.2f}", ratio))};
  }
  return {};
}

}  // namespace gcsim
