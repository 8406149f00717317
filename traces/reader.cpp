#include "traces/reader.hpp"

#include <semaphore>
#include <thread>

#include "traces/error.hpp"
#include "traces/record_batch.hpp"

namespace gcsim {
namespace {

template <class Action>
void naming_file(const std::filesystem::path& path, Action action) {
  try {
    action();
  } catch (const UsageError&) {
    throw;
  } catch (const OutputError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw Error("{}: it needs more memory than there is", path.string());
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace

TraceFile::TraceFile(std::filesystem::path path, Arguments arguments) : path_(std::move(path)) {
  naming_file(path_, [&] {
    ChunkReader chunks(path_);
    const std::string_view header = chunks.read_next();
    header_ = parse_trace_header(header);
    parse_extensions(header);
    screen_command(header_.command, header_.arguments_digest, arguments);
    summary_ = parse_trace_summary(chunks.read_last());
    file_size_ = Bytes{chunks.size()};
  });
}

void TraceFile::forget_timing() {
  summary_.ending.mutator_seconds.reset();
  summary_.ending.recorder.clear();
  summary_.ending.pace.clear();
}

void TraceFile::read(TraceSink& sink, const Progress& progress) const {
  naming_file(path_, [&] {
    ChunkReader chunks(path_);
    Decoder decoder(parse_extensions(chunks.read_next()));
    Epoch epoch;
    Event event;
    while (!chunks.at_last_chunk()) {
      decoder.start_chunk(chunks.read_next());
      while (!decoder.chunk_done()) {
        if (decoder.next(epoch, event)) {
          sink.epoch(epoch);
        } else {
          sink.event(event);
        }
      }
      if (progress) progress(static_cast<double>(chunks.position()) / file_size_.real());
    }
  });
}

void TraceFile::read_ahead(TraceSink& sink, const Progress& progress) const {
  naming_file(path_, [&] {
    ChunkReader chunks(path_);
    Decoder decoder(parse_extensions(chunks.read_next()));
    std::array<RecordBatch, 4> ring;
    std::counting_semaphore<> empty(ring.size()), full(0);
    const std::jthread filler([&](const std::stop_token& stop) {
      const std::stop_callback wake(stop, [&] { empty.release(); });
      for (std::size_t i = 0; empty.acquire(), !stop.stop_requested(); ++i) {
        const bool is_last = ring[i % ring.size()].fill(chunks, decoder);
        full.release();
        if (is_last) return;
      }
    });
    for (std::size_t i = 0;; ++i) {
      full.acquire();
      const RecordBatch& batch = ring[i % ring.size()];
      batch.deliver(sink);
      if (progress) progress(static_cast<double>(batch.position()) / file_size_.real());
      if (batch.is_last()) return;
      empty.release();
    }
  });
}

}  // namespace gcsim
