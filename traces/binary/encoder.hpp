// Turns records into the columns of a chunk.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "traces/binary/codes.hpp"
#include "traces/event.hpp"

namespace gcsim {

class Encoder {
 public:
  using Columns = std::array<std::string, codes::columns>;

  void epoch(const Epoch& epoch);
  void event(const Event& event);

  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] std::size_t size() const;
  void start_chunk();

 private:
  void put_domains(const Domains& domains);
  void put_totals(const EpochTotals& totals);
  void put_objects(const Epoch& epoch);
  void put_changes(const Epoch& epoch);
  std::uint8_t shape_code(Object object);
  void define_shape(std::size_t entry, const Object& object);
  std::uint8_t target_code(ObjectId target, ObjectId origin);
  void put_reference(ObjectId target);

  Columns columns_;
  EpochTotals previous_;
  ObjectId epoch_start_ = ObjectId::first;
  ObjectId next_ = ObjectId::first;
  ObjectId last_distant_{};
  std::array<Object, codes::shapes> shapes_{};
  std::vector<ObjectId> cache_ = std::vector<ObjectId>(codes::cache_size);
};

}  // namespace gcsim
