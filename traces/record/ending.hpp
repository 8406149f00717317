// Draws up what the end of a recording can tell, and checks the trace against the runtime's counts.
#pragma once

#include "traces/epoch.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record {

// Sums over the epochs that the program ran.
struct Handled {
  std::uint64_t epochs = 0;
  std::uint64_t objects = 0;
  Bytes young, direct, survivors;
  std::uint64_t young_objects = 0;
  std::uint64_t slots = 0;
  std::uint64_t writes = 0;
  std::uint64_t barriers = 0;
  std::uint64_t stack_roots = 0;
  std::uint64_t other_roots = 0;

  void add(const Epoch& epoch);
  // A fork's runtime carries its parent's counts on, and its clock does not.
  void forget_effort() { *this = {.young = young, .direct = direct, .survivors = survivors}; }
};

// An ending while it is drawn up.
struct Closing {
  const Farewell& farewell;
  const Handled& handled;
  TraceEnding& ending;

  // Holds a total of the trace against the runtime's, if the guest got as far as to report that.
  void check(std::string_view what, Bytes recorded, std::uint64_t counted_words) const;
  // What was promoted, and what was allocated old.
  void check_old(std::uint64_t unpromoted_words = 0) const;
};

// `conclude` adds the runtime's own checks and warnings. It may be null.
TraceEnding ending_of(const Channel& channel, RunEnd end, const Handled& handled,
                      void (*conclude)(const Closing&) = nullptr);

// Of a command with several processes, given that of its main one.
RunEnd end_of_tree(RunEnd main, bool has_window, int wait_status);

}  // namespace gcsim::record
