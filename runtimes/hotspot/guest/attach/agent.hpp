// The JVMTI agent: it turns the JVM's events into calls to a Watcher.
#pragma once

#include <string>
#include <vector>

#include "runtimes/hotspot/common/flag_table.hpp"
#include "runtimes/hotspot/guest/vm/heap_layout.hpp"
#include "traces/record/guest/guest.hpp"
#include "traces/units.hpp"

namespace gcsim::record::hotspot {

// What the launcher's side knows.
struct Briefing {
  Guest& guest;
  const Layout& layout;
  const HeapLayout* heap_layout;  // null if it is not known
  std::vector<std::string> added_options;
  std::optional<gcsim::hotspot::Gc> collector;  // as the user's options name it, if they do
  bool deduplicates;                            // likewise
  Bytes option_text;                            // the length of all the JVM's options
};

// To be called before the JVM is created. Without it, the agent does nothing.
void brief_agent(Briefing briefing);

}  // namespace gcsim::record::hotspot
