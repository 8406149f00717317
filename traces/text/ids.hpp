// Which object each of a text trace's ids stands for now.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "traces/text/epoch_builder.hpp"

namespace gcsim::text {

class IdTable {
 public:
  struct Use {
    std::string id;
    std::uint64_t line = 0;
  };

  // Call for every object, in order.
  void define(const std::string& id, ObjectId object);
  // An id that has been defined, `null` or `foreign`.
  [[nodiscard]] std::optional<ObjectId> find(const std::string& id) const;
  // As find(), but an unknown id gets a stand-in for the next object to take that id.
  ObjectId refer(const std::string& id, std::uint64_t line);

  [[nodiscard]] std::optional<Use> first_undefined() const;
  void replace_stand_ins(EpochBuilder& builder);

 private:
  struct Forward {
    Use use;
    ObjectId object = ObjectId::null;  // until it is defined
  };

  std::unordered_map<std::string, ObjectId> objects_;
  // An exported trace calls each object by its number, which then costs a bit and no map entry.
  std::vector<bool> named_by_number_ = std::vector<bool>(raw(ObjectId::first));
  std::vector<Forward> forwards_;
  std::unordered_map<std::string, std::size_t> awaited_;  // positions in forwards_
};

}  // namespace gcsim::text
