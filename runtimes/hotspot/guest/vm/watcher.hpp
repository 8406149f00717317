// What the agent reports to: a recorder or a measurer. Calls do not overlap.
#pragma once

namespace gcsim::record::hotspot {

class Watcher {
 public:
  virtual ~Watcher() = default;

  // On the VM thread, at a safepoint. A pause may hold several collections, or none.
  virtual void pause_begins() = 0;
  virtual void pause_ends() = 0;
  // Other threads may still be running.
  virtual void program_exits() = 0;
};

}  // namespace gcsim::record::hotspot
