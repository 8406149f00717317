// Turns the heap that a recorder finds at a window's opening into short epochs that build it, so
// that any model comes by it as it would in a run.
#pragma once

#include <map>
#include <vector>

#include "traces/event.hpp"

namespace gcsim::record {

// It takes epochs whose slots may refer to later ones, then events, and last the window's own.
class WarmUp final : public TraceSink {
 public:
  explicit WarmUp(TraceSink& output) : output_(output) {}

  void epoch(const Epoch& part) override;
  void event(const Event& event) override;

  [[nodiscard]] bool is_done() const { return done_; }

 private:
  void add(Object object, const ObjectId* slots);
  void end_epoch();
  void put_roots_in_place();
  void add_garbage(Bytes allocated);

  TraceSink& output_;
  Epoch epoch_;
  ObjectId next_ = ObjectId::first;
  std::map<std::uint64_t, std::vector<Write>> links_;  // by the epoch of their value
  std::vector<bool> held_;                             // by an earlier object, for each id
  Epoch roots_;
  bool roots_in_place_ = false;
  bool done_ = false;
};

}  // namespace gcsim::record
