#include "traces/record/trace_copier.hpp"

#include "traces/binary/reader.hpp"
#include "traces/record/ring_reader.hpp"
#include "traces/record/stack_merger.hpp"
#include "traces/record/warm_up.hpp"
#include "traces/warnings.hpp"

namespace gcsim::record {
namespace {

// If the model fails, as on a heap that is too large for it, the recording goes on without.
class OptionalCompanion {
 public:
  OptionalCompanion(CompanionMaker make, const TraceHeader& header) {
    try {
      if (make != nullptr) model_ = make(header);
    } catch (const std::exception& error) {
      failure_ = error.what();
    }
  }

  template <class Action>
  void operator()(Action action) {
    try {
      if (model_) action(*model_);
    } catch (const std::exception& error) {
      model_.reset();
      failure_ = error.what();
    }
  }
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  std::unique_ptr<Companion> model_;
  std::string failure_;
};

// What comes before a window opens goes by way of a WarmUp. As a sink, it takes a parent's records.
class TraceCopier final : private TraceSink {
 public:
  TraceCopier(UnfinishedTrace& trace, OptionalCompanion model, bool has_window, ForkPoints& forks)
      : header_(trace.header),
        writer_(*trace.writer),
        companion_(std::move(model)),
        forks_(forks),
        is_warming_(has_window) {}

  void inherit(const FilePart& records) {
    read_unfinished(records, *this);
    handled_.forget_effort();
    writer_.event({EventKind::fork});
  }

  void copy(RingReader& ring, Dialogue& dialogue) {
    if (is_warming_) warm_up_.emplace(writer_);
    try {
      for (Message message{};;) {
        transfer(ring, message);
        if (message == Message::question) {
          dialogue.answer = {};
          companion_([&](Companion& it) { dialogue.answer = it.heap(); });
          dialogue.answered.ring();
        } else if (message == Message::event) {
          copy_event(ring);
        } else if (message == Message::fork) {
          post_fork(ring);
        } else {
          copy_epoch(ring);
        }
      }
    } catch (const EndOfChannel&) {
      return;
    }
  }

  // No collection followed the last allocations, so only their amount is known.
  void add_garbage(Bytes size) {
    epoch_.totals = last_totals_;
    epoch_.clear();
    epoch_.totals.young_bytes = size;
    writer_.epoch(epoch_);
  }

  [[nodiscard]] const Handled& handled() const { return handled_; }
  [[nodiscard]] const std::string& model_failure() const { return companion_.failure(); }

 private:
  void epoch(const Epoch& epoch) override {
    last_totals_ = epoch.totals;
    stacks_.adopt(epoch.sampling);
    is_warming_ ? writer_.epoch(epoch) : pass_on(epoch);
  }

  // The parent's own fork and its phases are none of the child's.
  void event(const Event& event) override {
    using enum EventKind;
    is_warming_ &= event.kind != window;
    if (event.kind != fork && event.kind != phase_begin && event.kind != phase_end) pass_on(event);
  }

  void pass_on(const Epoch& epoch) {
    writer_.epoch(epoch);
    companion_([&](Companion& it) { it.epoch(epoch); });
    handled_.add(epoch);
    *young_ = writer_.summary().young_bytes;
  }

  void pass_on(const Event& event) {
    writer_.event(event);
    companion_([&](Companion& it) { it.event(event); });
  }

  void copy_event(RingReader& ring) {
    Event event;
    transfer(ring, event);
    if (!warm_up_) return pass_on(event);
    warm_up_->event(event);
    if (warm_up_->is_done()) warm_up_.reset();
  }

  void copy_epoch(RingReader& ring) {
    transfer(ring, epoch_);
    last_totals_ = epoch_.totals;
    if (warm_up_) return warm_up_->epoch(epoch_);
    stacks_.merge(epoch_.sampling);
    pass_on(epoch_);
  }

  void post_fork(RingReader& ring) {
    std::uint32_t child = 0;
    transfer(ring, child);
    forks_.post(child, {header_, warm_up_ ? std::nullopt : std::optional(writer_.so_far()),
                        writer_.summary().young_bytes, young_});
  }

  const TraceHeader& header_;
  TraceWriter& writer_;
  OptionalCompanion companion_;
  ForkPoints& forks_;
  bool is_warming_;
  std::optional<WarmUp> warm_up_;
  StackMerger stacks_;
  Epoch epoch_;
  EpochTotals last_totals_;
  Handled handled_;
  std::shared_ptr<std::atomic<Bytes>> young_ = std::make_shared<std::atomic<Bytes>>();
};

TraceWindow window_of(const Channel& channel, const WindowTimes& times, Bytes warm_up) {
  const WindowProgress& it = channel.window;
  const Nanoseconds due = std::min<Nanoseconds>(wall_time() - it.opened, times.closes - it.reached);
  return {in_seconds(std::max<Nanoseconds>(it.reached - times.origin, 0)),
          in_seconds(std::max<Nanoseconds>(it.closed != 0 ? it.closed - it.opened : due, 0)),
          warm_up, it.peak_before};
}

bool is_overdue(Launch& launch, const Channel& channel) {
  constexpr Nanoseconds lateness = from_seconds(1);
  return launch.is_leaving() || channel.window.is_over(launch.session().window, lateness);
}

}  // namespace

bool does_any_work(Launch& launch, Channel& fork) {
  constexpr std::uint64_t a_few_epochs = 16 << 10;  // in bytes of the ring
  const auto has_worked = [&] { return fork.needs_reader || fork.written >= a_few_epochs; };
  while (!has_worked() && fork.farewell.reason == Farewell::Reason::none &&
         !is_overdue(launch, fork) && fork.guest.held(std::chrono::milliseconds(2))) {
  }
  return has_worked();
}

UnfinishedTrace copy_trace(Copying& copying, Channel& channel,
                           const std::optional<ForkPoint>& point,
                           const std::optional<std::filesystem::path>& path) {
  Launch& launch = copying.launch;
  const WindowTimes& window = launch.session().window;
  RingReader ring(channel, std::chrono::milliseconds(1),
                  [&] { return is_overdue(launch, channel); });
  UnfinishedTrace trace{
      &channel, point ? point->header : ring.greeting(copying.arguments), {}, {}, 0};
  trace.writer = std::make_unique<TraceWriter>(path, trace.header);
  TraceCopier copier(trace,
                     {channel.dialogue.wanted ? copying.make_companion : nullptr, trace.header},
                     window.wanted, copying.forks);
  if (point && point->records) copier.inherit(*point->records);
  copier.copy(ring, channel.dialogue);
  if (point) {
    trace.parent_at_start = point->young;
    trace.parent_at_end = std::max(point->young_by_now->load(), point->young);
  }
  const RunEnd end = launch.end_of(channel);
  trace.ended = channel.has_exit_status ? channel.exited : wall_time();
  const auto guest = std::ranges::find_if(copying.guests, [&](const GuestLibrary& it) {
    return trace.header.runtime.starts_with(it.greeting);
  });
  trace.ending = ending_of(channel, end, copier.handled(),
                           guest == copying.guests.end() ? nullptr : guest->conclude);
  if (window.wanted) {
    if (copier.handled().epochs == 0) fail_for_empty_window(channel, end);
    trace.ending.window =
        window_of(channel, window, trace.writer->summary().young_bytes - copier.handled().young);
  }
  if (!copier.model_failure().empty())
    trace.ending.warnings.push_back(warning::model_stopped(copier.model_failure()));
  copier.add_garbage(to_bytes(Words{channel.farewell.unsent_words}));
  return trace;
}

}  // namespace gcsim::record
