#include "traces/reader.hpp"

#include "traces/decoder.hpp"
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

}  // namespace

TraceFile::TraceFile(std::filesystem::path path, Arguments arguments) : path_(std::move(path)) {
  naming_file(path_, [&] {
    ChunkReader chunks(path_);
    header_ = parse_trace_header(chunks.read_next());
    screen_command(header_.command, header_.arguments_digest, arguments);
    summary_ = parse_trace_summary(chunks.read_last());
    file_size_ = Bytes{chunks.size()};
  });
}

void TraceFile::read(TraceSink& sink, const Progress& progress) const {
  naming_file(path_, [&] {
    ChunkReader chunks(path_);
    chunks.read_next();
    Decoder decoder;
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

}  // namespace gcsim
