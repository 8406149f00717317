#include "traces/record/recording.hpp"

#include <unistd.h>

#include <cstring>
#include <mutex>
#include <sstream>

#include "traces/error.hpp"
#include "traces/record/messages.hpp"
#include "traces/writer.hpp"

namespace gcsim::record {
namespace {

namespace fs = std::filesystem;

struct EndOfChannel {};

class RingReader {
 public:
  explicit RingReader(Channel& channel) : channel_(channel) {}

  void bytes(void* data, std::size_t size) {
    char* to = static_cast<char*>(data);
    while (size > 0) {
      if (consumed_ == written_) wait_for_more();
      const std::size_t at = consumed_ % Channel::ring_size;
      const std::size_t part = std::min({size, written_ - consumed_, Channel::ring_size - at});
      std::memcpy(to, &channel_.ring[at], part);
      to += part;
      size -= part;
      consumed_ += part;
    }
    channel_.consumed.store(consumed_, std::memory_order_release);
  }

 private:
  void wait_for_more() {
    channel_.consumed.store(consumed_, std::memory_order_release);
    for (;;) {
      const bool over =
          channel_.farewell.reason != Farewell::Reason::none || !channel_.guest.held();
      written_ = channel_.written.load(std::memory_order_acquire);
      if (written_ != consumed_) return;
      if (over) throw EndOfChannel{};
      usleep(1000);
    }
  }

  Channel& channel_;
  std::uint64_t written_ = 0;
  std::uint64_t consumed_ = 0;
};

TraceHeader header_from(const Greeting& greeting) {
  TraceHeader header{greeting.runtime};
  std::istringstream arguments(greeting.command);
  for (std::string argument; std::getline(arguments, argument, '\0');) {
    header.command.push_back(argument);
  }
  for (const Event& setting : greeting.settings) header.settings[setting.name] = setting.amount;
  return header;
}

// Copies records until the guest is gone, and returns the bytes that survived their epochs.
Bytes copy_records(RingReader& ring, TraceWriter& writer, EpochTotals& last) {
  Bytes survivors;
  try {
    Epoch epoch;
    Event event;
    for (Message message{};;) {
      transfer(ring, message);
      if (message == Message::event) {
        transfer(ring, event);
        writer.event(event);
        continue;
      }
      transfer(ring, epoch);
      writer.epoch(epoch);
      last = epoch.totals;
      for (const Object& object : epoch.objects) survivors += object.size * object.born_young();
    }
  } catch (const EndOfChannel&) {
    return survivors;
  }
}

void check_total(TraceEnding& ending, std::string_view what, Bytes recorded, std::uint64_t words) {
  if (recorded == to_bytes(Words{words})) return;
  ending.warnings.push_back(
      fmt::format("self-check: the trace has {} words {}, and the runtime counted {}",
                  to_words(recorded).count, what, words));
}

TraceEnding ending_of(const Farewell& farewell, const TraceSummary& summary, Bytes survivors) {
  TraceEnding ending;
  ending.complete = farewell.reason == Farewell::Reason::exit;
  if (!ending.complete) {
    ending.warnings.push_back(fmt::format(
        "the trace is incomplete: {}", farewell.reason == Farewell::Reason::failure
                                           ? farewell.failure.view()
                                           : "the program was killed, or left by exec or _exit"));
    return ending;
  }
  check_total(ending, "allocated young", summary.young_bytes, farewell.runtime.young_words);
  check_total(ending, "promoted", survivors, farewell.runtime.promoted_words);
  check_total(ending, "allocated old", summary.direct_bytes, farewell.runtime.direct_words);
  if (farewell.dependent_memory) {
    ending.warnings.emplace_back(
        "the program calls caml_alloc_dependent_memory, whose pressure is not in the trace");
  }
  ending.mutator_seconds = farewell.mutator_seconds;
  ending.other_memory = Bytes{farewell.other_memory_bytes};
  return ending;
}

RecordedTrace save_trace(Channel& channel, const fs::path& path) {
  RingReader ring(channel);
  Greeting greeting;
  try {
    transfer(ring, greeting);
  } catch (const EndOfChannel&) {
    const std::string_view cause = channel.farewell.failure.view();
    throw Error("{}: nothing was recorded: {}", path.string(),
                cause.empty() ? "the program ended before its runtime started" : cause);
  }
  const TraceHeader header = header_from(greeting);
  TraceWriter writer(path, header);
  Epoch last;
  const Bytes survivors = copy_records(ring, writer, last.totals);
  TraceEnding ending = ending_of(channel.farewell, writer.summary(), survivors);
  // No collection followed the last allocations, so only their amount is known.
  last.clear();
  last.totals.young_bytes = to_bytes(Words{channel.farewell.unsent_words});
  writer.epoch(last);
  writer.finish(std::move(ending));
  return {path, header, writer.summary(), writer.file_size()};
}

fs::path numbered(const fs::path& path, std::size_t index) {
  if (index == 0) return path;
  return fs::path(path).replace_extension(
      fmt::format("{}{}", index + 1, path.extension().string()));
}

}  // namespace

Recording record_command(const Target& target, const fs::path& output) {
  { const OutputFile writable(output); }  // better to find out before a long run than after it

  Recording recording;
  std::mutex mutex;
  Launch launch(target);
  recording.wait_status = launch.run([&](Channel& channel, std::size_t index) {
    try {
      RecordedTrace trace = save_trace(channel, numbered(output, index));
      const std::scoped_lock lock(mutex);
      recording.traces.push_back(std::move(trace));
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex);
      recording.errors.emplace_back(error.what());
    }
  });
  if (recording.traces.empty() && recording.errors.empty()) {
    recording.errors.push_back("nothing was recorded: " + launch.explain_absence());
  } else if (!target.processes.empty() && launch.session().claims > max_processes) {
    recording.errors.push_back(
        fmt::format("only the first {} processes were recorded", max_processes));
  }
  return recording;
}

}  // namespace gcsim::record
