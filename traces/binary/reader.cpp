#include "traces/binary/reader.hpp"

#include <semaphore>
#include <thread>

#include "traces/binary/record_batch.hpp"
#include "traces/error.hpp"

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

void read_records(ChunkReader chunks, TraceSink& sink, const Progress& progress) {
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
    if (progress)
      progress(static_cast<double>(chunks.position()) / static_cast<double>(chunks.size()));
  }
}

}  // namespace

TraceFile::TraceFile(FilePart part, Arguments arguments)
    : part_(std::move(part)), arguments_(arguments) {
  naming_file(path(), [&] {
    ChunkReader chunks(part_);
    const std::string_view header = chunks.read_next();
    header_ = parse_trace_header(header);
    parse_extensions(header);
    screen_command(header_.command, header_.arguments_digest, arguments);
    summary_ = parse_trace_summary(chunks.read_last());
    file_size_ = Bytes{chunks.size()};
    if (is_tree() != (chunks.version() == tree_format_version))
      throw Error("its summary does not fit its format version, {}", chunks.version());
    for (const TreeMember& it : summary_.members) {
      if (it.offset > chunks.size() || it.size > chunks.size() - it.offset)
        throw Error("its summary is damaged: a process lies outside the file");
    }
  });
}

std::vector<TraceFile> TraceFile::members() const {
  if (!is_tree()) return {*this};
  std::vector<TraceFile> all;
  all.reserve(summary_.members.size());
  for (const TreeMember& it : summary_.members) {
    all.push_back({{path(), part_.offset + it.offset, it.size, part_.holder}, arguments_});
    all.back().check_has_records();
    forget_end(all.back().summary_.ending);
  }
  return all;
}

void TraceFile::check_has_records() const {
  if (!is_tree()) return;
  throw Error("{}: it holds {} processes, and this needs one. Record that with --process",
              path().string(), summary_.members.size());
}

void TraceFile::forget_timing() {
  summary_.ending.mutator_seconds.reset();
  summary_.ending.recorder.clear();
  summary_.ending.pace.clear();
}

void TraceFile::read(TraceSink& sink, const Progress& progress) const {
  check_has_records();
  naming_file(path(), [&] { read_records(ChunkReader(part_), sink, progress); });
}

void read_unfinished(const FilePart& part, TraceSink& sink) {
  read_records(ChunkReader(part, false), sink, {});
}

void TraceFile::read_ahead(TraceSink& sink, const Progress& progress) const {
  check_has_records();
  naming_file(path(), [&] {
    ChunkReader chunks(part_);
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
