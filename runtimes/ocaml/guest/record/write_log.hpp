// The fields of the major heap that were written in this epoch, each once. A loop that writes
// without allocating can make an epoch hold any number of writes.
#pragma once

#include <cstdint>
#include <vector>

#include "runtimes/ocaml/guest/vm/values.hpp"
#include "traces/units.hpp"

namespace gcsim::record::ocaml {

class WriteLog {
 public:
  struct Entry {
    Value* field;
    Value before;  // at the epoch's start
    std::uint32_t young_stores;
    std::uint32_t bucket : 31;
    bool weak : 1;
  };

  WriteLog() = default;
  explicit WriteLog(std::size_t buckets) : buckets_(buckets) {}

  // To be called before the store.
  [[gnu::flatten]] void add(Value* field, bool young_store, bool weak) {
    const std::uint32_t bucket = find(field);
    if (buckets_[bucket] == 0) {
      entries_.emplace_back() = {field, *field, 0, bucket, weak};
      buckets_[bucket] = static_cast<std::uint32_t>(entries_.size());
    }
    entries_[buckets_[bucket] - 1].young_stores += young_store;
    if (2 * entries_.size() > buckets_.size()) grow();
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] Bytes footprint() const {
    return Bytes{entries_.size() * sizeof(Entry) + buckets_.size() * sizeof(std::uint32_t)};
  }

  void clear() {
    for (const Entry& entry : entries_) buckets_[entry.bucket] = 0;
    // One large fill must not spread every later epoch over a large table.
    if (entries_.size() < initial_buckets / 2) buckets_.resize(initial_buckets);
    entries_.clear();
  }

 private:
  static constexpr std::size_t initial_buckets = 4096;

  [[nodiscard]] std::uint32_t find(const Value* field) const {
    const std::size_t mask = buckets_.size() - 1;
    std::size_t bucket = (reinterpret_cast<Value>(field) * 0x9e3779b97f4a7c15 >> 33) & mask;
    while (buckets_[bucket] != 0 && entries_[buckets_[bucket] - 1].field != field) {
      bucket = (bucket + 1) & mask;
    }
    return static_cast<std::uint32_t>(bucket);
  }

  [[gnu::noinline]] void grow() {
    buckets_.assign(2 * buckets_.size(), 0);
    std::uint32_t position = 0;
    for (Entry& entry : entries_) {
      entry.bucket = find(entry.field);
      buckets_[entry.bucket] = ++position;
    }
  }

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> buckets_ = std::vector<std::uint32_t>(initial_buckets);  // index + 1
};

}  // namespace gcsim::record::ocaml
