// Splits a replay's work among the program's phases, or among equal slices of its allocation. What
// comes before a window or a fork is left out.
#pragma once

#include <string>
#include <vector>

#include "heap/collector.hpp"
#include "sim/meters.hpp"
#include "traces/metadata.hpp"
#include "traces/record/shared/sample.hpp"

namespace gcsim {

inline constexpr std::size_t max_slices = 100;
inline constexpr const char* outside_phases = "(outside)";
// Throws UsageError.
std::size_t checked_slices(std::uint64_t count);
std::string slice_name(std::size_t index, std::size_t count);

// Without the phases nested in it.
struct PhaseOutcome {
  std::string name;
  record::Sample totals{};  // its CPU time is the mutator's as recorded, if the trace says
  Accounts accounts{};
};

// Passes records on to the collector.
class PhaseSplitter final : public TraceSink {
 public:
  // With no slices it follows the trace's marks. It sets `counts` at the end of a prelude.
  PhaseSplitter(Collector& collector, Bookkeeper& meter, const TraceSummary& trace,
                std::size_t slices, bool& counts);

  void epoch(const Epoch& epoch) override;
  void event(const Event& event) override;
  std::vector<PhaseOutcome> finish();
  [[nodiscard]] Statistics statistics() const;
  // What was reachable when the window opened.
  [[nodiscard]] Bytes opening_heap() const { return opening_heap_; }

 private:
  void end_prelude();
  void take_sample();
  void close_stretch();
  std::size_t find(std::string_view name);

  Collector& collector_;
  Bookkeeper& meter_;
  const TraceSummary& trace_;
  std::size_t slices_;
  bool& counts_;
  Statistics prelude_;
  Bytes opening_heap_;
  std::optional<Bytes> resident_halfway_;
  std::vector<PhaseOutcome> phases_;
  std::vector<std::size_t> open_{0};
  record::Sample last_{};
  std::int64_t mutator_time_ = 0;
  std::uint64_t epochs_ = 0;
};

}  // namespace gcsim
