// Records that one thread decodes and another takes.
#pragma once

#include <exception>
#include <span>
#include <vector>

#include "traces/binary/chunk_file.hpp"
#include "traces/binary/decoder.hpp"

namespace gcsim {

class RecordBatch {
 public:
  // Takes the next few records in place of those it had. Returns whether they are the last.
  // A fault is kept for its turn.
  bool fill(ChunkReader& chunks, Decoder& decoder) {
    count_ = 0;
    try {
      for (std::size_t items = 0; items < enough_items && count_ < most_records;) {
        if (!decoder.chunk_done()) {
          items += decode_into(records_[count_], decoder);
          ++count_;
        } else if (is_last_ = chunks.at_last_chunk(); is_last_) {
          break;
        } else {
          decoder.start_chunk(chunks.read_next());
        }
      }
    } catch (...) {
      fault_ = std::current_exception();
      is_last_ = true;
    }
    position_ = chunks.position();
    return is_last_;
  }

  void deliver(TraceSink& sink) const {
    for (std::size_t i = 0; i < count_; ++i) {
      if (i + 2 < count_) prefetch(std::span(&records_[i + 2], 1));
      if (i + 1 < count_) prefetch(records_[i + 1].epoch);
      const Record& it = records_[i];
      it.is_epoch ? sink.epoch(it.epoch) : sink.event(it.event);
    }
    if (fault_) std::rethrow_exception(fault_);
  }

  [[nodiscard]] bool is_last() const { return is_last_; }
  [[nodiscard]] std::uint64_t position() const { return position_; }

 private:
  // Enough to make the hand-over cheap, and little enough to stay in a core's cache.
  static constexpr std::size_t enough_items = 1 << 15, most_records = 64;

  struct Record {
    bool is_epoch = false;
    Epoch epoch;
    Event event;
  };

  // The records lie in another core's cache, which is as far away as memory.
  static void prefetch(const Epoch& epoch) {
    prefetch(std::span(epoch.objects));
    prefetch(std::span(epoch.slots));
    prefetch(std::span(epoch.writes));
    prefetch(std::span(epoch.root_changes));
  }
  template <class Item>
  static void prefetch(std::span<const Item> items) {
    const std::span<const std::byte> bytes = std::as_bytes(items);
    for (std::size_t at = 0; at < std::min<std::size_t>(bytes.size(), 1 << 16); at += 64)
      __builtin_prefetch(&bytes[at], 0, 2);
  }

  // Each place would otherwise come to keep room for the largest epoch that it ever held.
  static std::size_t decode_into(Record& record, Decoder& decoder) {
    Epoch& epoch = record.epoch;
    if (epoch.slots.capacity() + epoch.objects.capacity() + epoch.writes.capacity() +
            epoch.root_changes.capacity() >
        enough_items)
      epoch = {};
    record.is_epoch = decoder.next(epoch, record.event);
    if (!record.is_epoch) return 0;
    return epoch.objects.size() + epoch.slots.size() + epoch.writes.size() +
           epoch.root_changes.size();
  }

  std::vector<Record> records_ = std::vector<Record>(most_records);
  std::size_t count_ = 0;
  std::uint64_t position_ = 0;
  bool is_last_ = false;
  std::exception_ptr fault_;
};

}  // namespace gcsim
