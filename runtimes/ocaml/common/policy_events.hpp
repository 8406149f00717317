// Hands a trace's event to either version's policy.
#pragma once

#include "traces/event.hpp"

namespace gcsim {

// `keep` is told of a custom block: its size off the heap, and the pressure that it will exert if
// it is promoted.
template <class Policy, class Keep>
void pass_event(Policy& policy, const Event& event, Keep keep) {
  const bool custom = event.kind == EventKind::off_heap || event.kind == EventKind::resource;
  custom ? policy.custom_block(event, keep) : policy.request(event);
}

}  // namespace gcsim
