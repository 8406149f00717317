// What travels through a channel's ring. Both ends are one build, so values go as they lie in
// memory. Each `transfer` serves for sending and for receiving.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "traces/collection.hpp"
#include "traces/event.hpp"

namespace gcsim::record {

enum class Message : std::uint8_t { epoch, event, stretch, sample, question, fork };

// Part or all of a collection.
struct Stretch {
  Collection collection;
  std::int64_t mutator_nanoseconds;  // on the wall clock, since the last; zero within one pause
  std::int64_t nanoseconds;          // of CPU time
};

// The first thing in a ring.
struct Greeting {
  std::string runtime;
  std::string command;          // each argument ends in a NUL
  std::vector<Event> settings;  // of kind `set`
};

template <class Pipe, class Plain>
requires std::is_trivially_copyable_v<Plain>
void transfer(Pipe& pipe, Plain& value) { pipe.bytes(&value, sizeof value); }

template <class Pipe>
void transfer(Pipe& pipe, Event& event);
template <class Pipe>
void transfer(Pipe& pipe, SourceFrame& frame);

template <class Pipe, class Sequence>
requires requires(Sequence sequence) { sequence.resize(0); }
void transfer(Pipe& pipe, Sequence& sequence) {
  std::size_t size = sequence.size();
  transfer(pipe, size);
  sequence.resize(size);
  if constexpr (std::is_trivially_copyable_v<typename Sequence::value_type>) {
    pipe.bytes(sequence.data(), size * sizeof sequence[0]);
  } else {
    for (auto& element : sequence) transfer(pipe, element);
  }
}

template <class Pipe, class... Parts>
void transfer_all(Pipe& pipe, Parts&... parts) {
  (transfer(pipe, parts), ...);
}

template <class Pipe>
void transfer(Pipe& pipe, Epoch& epoch) {
  transfer_all(pipe, epoch.totals, epoch.objects, epoch.slots, epoch.writes, epoch.root_changes,
               epoch.sampling.frames, epoch.sampling.stacks, epoch.sampling.samples,
               epoch.domains.parts, epoch.domains.cpus);
}

template <class Pipe>
void transfer(Pipe& pipe, SourceFrame& frame) {
  transfer_all(pipe, frame.function, frame.file, frame.line, frame.standard);
}

template <class Pipe>
void transfer(Pipe& pipe, Event& event) {
  transfer_all(pipe, event.kind, event.object, event.amount, event.limit, event.name);
}

template <class Pipe>
void transfer(Pipe& pipe, Greeting& greeting) {
  transfer_all(pipe, greeting.runtime, greeting.command, greeting.settings);
}

}  // namespace gcsim::record
