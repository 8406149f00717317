#include "traces/record/recording.hpp"

#include <algorithm>
#include <mutex>

#include "traces/error.hpp"
#include "traces/record/ending.hpp"
#include "traces/record/ring_reader.hpp"
#include "traces/record/stack_merger.hpp"
#include "traces/record/warm_up.hpp"
#include "traces/warnings.hpp"
#include "traces/writer.hpp"

namespace gcsim::record {
namespace {

namespace fs = std::filesystem;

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

// What comes before a window opens goes by way of a WarmUp.
class TraceCopier {
 public:
  TraceCopier(TraceWriter& writer, OptionalCompanion model, bool has_window)
      : writer_(writer), companion_(std::move(model)) {
    if (has_window) warm_up_.emplace(writer);
  }

  void copy(RingReader& ring, Dialogue& dialogue) {
    try {
      for (Message message{};;) {
        transfer(ring, message);
        if (message == Message::question) {
          dialogue.answer = {};
          companion_([&](Companion& it) { dialogue.answer = it.heap(); });
          dialogue.answered.ring();
        } else if (message == Message::event) {
          copy_event(ring);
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
  void copy_event(RingReader& ring) {
    Event event;
    transfer(ring, event);
    if (warm_up_) {
      warm_up_->event(event);
      if (warm_up_->is_done()) warm_up_.reset();
      return;
    }
    writer_.event(event);
    companion_([&](Companion& it) { it.event(event); });
  }

  void copy_epoch(RingReader& ring) {
    transfer(ring, epoch_);
    last_totals_ = epoch_.totals;
    if (warm_up_) return warm_up_->epoch(epoch_);
    stacks_.merge(epoch_.sampling);
    writer_.epoch(epoch_);
    companion_([&](Companion& it) { it.epoch(epoch_); });
    handled_.add(epoch_);
  }

  TraceWriter& writer_;
  OptionalCompanion companion_;
  std::optional<WarmUp> warm_up_;
  StackMerger stacks_;
  Epoch epoch_;
  EpochTotals last_totals_;
  Handled handled_;
};

TraceWindow window_of(const Channel& channel, const WindowTimes& times, Bytes warm_up) {
  const WindowProgress& it = channel.window;
  const Nanoseconds due = std::min<Nanoseconds>(wall_time() - it.opened, times.closes - it.reached);
  return {in_seconds(std::max<Nanoseconds>(it.reached - times.origin, 0)),
          in_seconds(std::max<Nanoseconds>(it.closed != 0 ? it.closed - it.opened : due, 0)),
          warm_up, it.peak_before};
}

// It lacks only what the command's other processes did.
struct UnfinishedTrace {
  const Channel* channel;
  fs::path path;
  TraceHeader header;
  std::unique_ptr<TraceWriter> writer;
  TraceEnding ending{};

  RecordedTrace finish(Launch& launch) {
    ending.others = launch.others_of(*channel);
    writer->finish(std::move(ending));
    return {path, header, writer->summary(), writer->file_size(),
            std::string(channel->farewell.notice.view())};
  }
};

UnfinishedTrace copy_trace(Launch& launch, Channel& channel, const fs::path& path,
                           Arguments arguments, GuestLibraries guests,
                           CompanionMaker make_companion) {
  const WindowTimes& window = launch.session().window;
  constexpr Nanoseconds grace = from_seconds(1);
  RingReader ring(channel, std::chrono::milliseconds(1),
                  [&] { return channel.window.is_over(window, grace); });
  const TraceHeader header = ring.greeting(arguments);
  auto writer = std::make_unique<TraceWriter>(path, header);
  TraceCopier copier(*writer, {channel.dialogue.wanted ? make_companion : nullptr, header},
                     window.wanted);
  copier.copy(ring, channel.dialogue);
  const RunEnd end = launch.end_of(channel);
  const auto guest = std::ranges::find_if(
      guests, [&](const GuestLibrary& it) { return header.runtime.starts_with(it.greeting); });
  TraceEnding ending =
      ending_of(channel, end, copier.handled(), guest == guests.end() ? nullptr : guest->conclude);
  if (window.wanted) {
    if (copier.handled().epochs == 0) throw empty_window(channel, end);
    ending.window =
        window_of(channel, window, writer->summary().young_bytes - copier.handled().young);
  }
  if (!copier.model_failure().empty()) {
    ending.warnings.push_back(warning::model_stopped(copier.model_failure()));
  }
  copier.add_garbage(to_bytes(Words{channel.farewell.unsent_words}));
  return {&channel, path, header, std::move(writer), std::move(ending)};
}

}  // namespace

fs::path trace_path(const fs::path& path, std::size_t index) {
  if (index == 0) return path;
  return fs::path(path).replace_extension(
      fmt::format("{}{}", index + 1, path.extension().string()));
}

Recording record_command(const Target& target, GuestLibraries guests, CompanionMaker companion,
                         const fs::path& output,
                         const std::function<void(const RecordedTrace&)>& saved) {
  check_writable(output);
  Recording recording;
  std::mutex mutex;
  Launch launch(target, guests);
  const auto noting_errors = [&](const auto& action) {
    try {
      action();
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex);
      recording.errors.emplace_back(error.what());
    }
  };
  const auto finish = [&](UnfinishedTrace& unfinished) {
    RecordedTrace trace = unfinished.finish(launch);
    const std::scoped_lock lock(mutex);
    if (saved) saved(trace);
    recording.traces.push_back(std::move(trace));
  };
  // The command may go on to do its real work after the one process that is recorded.
  const bool awaits_the_end = target.processes.empty() && !target.window;
  std::optional<UnfinishedTrace> waiting;
  std::vector<const Channel*> channels;
  recording.wait_status = launch.run([&](Channel& channel, std::size_t index) {
    noting_errors([&] {
      UnfinishedTrace trace = copy_trace(launch, channel, trace_path(output, index),
                                         target.arguments, guests, companion);
      awaits_the_end ? void(waiting = std::move(trace)) : finish(trace);
      const std::scoped_lock lock(mutex);
      channels.push_back(&channel);
    });
  });
  if (waiting) noting_errors([&] { finish(*waiting); });
  std::vector<Watched> recorded;
  recorded.reserve(channels.size());
  for (const Channel* it : channels) recorded.push_back(watched_on(*it));
  recording.others = launch.use_around(recorded).others;
  if (recording.traces.empty() && recording.errors.empty()) {
    recording.errors.push_back("nothing was recorded: " + launch.explain_absence());
  } else if (!target.processes.empty() && launch.session().claims > max_processes) {
    recording.errors.push_back(
        fmt::format("only the first {} processes were recorded", max_processes));
  }
  return recording;
}

}  // namespace gcsim::record
