// Passes a trace on as if nothing ever held the objects of one site.
#pragma once

#include <deque>

#include "analysis/sites/site_table.hpp"
#include "traces/event.hpp"

namespace gcsim {

class EarlyDeath final : public TraceSink {
 public:
  // `labels` has each object's site, by its id.
  EarlyDeath(TraceSink& next, const std::deque<SiteId>& labels, SiteId site) : next_(next) {
    doomed_.reserve(labels.size());
    for (const SiteId label : labels) doomed_.push_back(label == site);
  }

  void epoch(const Epoch& epoch) override {
    changed_ = epoch;
    for (ObjectId& target : changed_.slots) target = unless_doomed(target);
    for (RootChange& change : changed_.root_changes) change.value = unless_doomed(change.value);
    std::erase_if(changed_.writes, [&](const Write& it) { return doomed_[raw(it.object)]; });
    for (Write& it : changed_.writes) {
      if (doomed_[raw(it.value)]) it = {it.object, ObjectId::null, it.slot};
    }
    next_.epoch(changed_);
  }

  void event(const Event& event) override {
    Event changed = event;
    changed.object = unless_doomed(event.object);
    next_.event(changed);
  }

 private:
  [[nodiscard]] ObjectId unless_doomed(ObjectId id) const {
    return doomed_[raw(id)] ? ObjectId::null : id;
  }

  TraceSink& next_;
  std::vector<bool> doomed_;
  Epoch changed_;
};

}  // namespace gcsim
