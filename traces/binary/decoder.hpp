// Turns the columns of a chunk back into records, and rejects any that a replay could not trust.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "traces/binary/codes.hpp"
#include "traces/binary/extension_column.hpp"
#include "traces/binary/sites_column.hpp"
#include "traces/binary/varint.hpp"
#include "traces/event.hpp"
#include "traces/metadata.hpp"

namespace gcsim {

class Decoder {
 public:
  explicit Decoder(Extensions extensions) : extensions_(extensions) {}

  // The bytes must outlive the decoding of the chunk's records.
  void start_chunk(std::string_view chunk);
  [[nodiscard]] bool chunk_done() const { return columns_[codes::control].empty(); }

  // Fills in one of the two, and returns whether it was the epoch.
  bool next(Epoch& epoch, Event& event);

 private:
  struct FarSlot {
    std::uint32_t slot;
    std::uint8_t code;
  };

  void read_epoch(Epoch& epoch);
  void read_event(std::uint8_t record, Event& event);
  void read_domains(Domains& domains);
  void read_totals();
  void read_objects(Epoch& epoch, std::size_t objects, std::size_t slots);
  void check_objects(const Epoch& epoch) const;
  void read_changes(Epoch& epoch, std::size_t writes, std::size_t root_changes);
  Object read_shape();
  ObjectId far_target(std::uint8_t code, std::uint64_t origin);
  ObjectId read_reference();

  Extensions extensions_;
  std::array<ByteCursor, codes::columns> columns_;
  std::array<ExtensionReader, extension_names.size()> extension_columns_;
  SitesDecoder sites_;
  EpochTotals totals_;
  ObjectId epoch_start_ = ObjectId::first;
  ObjectId next_ = ObjectId::first;
  ObjectId last_distant_{};
  std::vector<FarSlot> far_slots_;
  std::array<Object, 256> shapes_{};  // by code
  std::vector<ObjectId> cache_ = std::vector<ObjectId>(codes::cache_size);
};

}  // namespace gcsim
