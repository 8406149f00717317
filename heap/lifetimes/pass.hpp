// The one pass over a trace that finds its objects' lives. The summary, the thinned sample and the
// census are each drawn from it by an observer.
#pragma once

#include <initializer_list>
#include <span>

#include "heap/lifetimes/merlin.hpp"
#include "traces/binary/reader.hpp"

namespace gcsim {

class LifeObserver {
 public:
  virtual ~LifeObserver() = default;

  // An epoch comes before any life that begins or ends with it.
  virtual void epoch(const Epoch& epoch) = 0;
  // `lifetimes` can be asked to watch the event's object.
  virtual void event(const Event& event, Lifetimes& lifetimes) = 0;
  // Each object's, once, some time after it dies.
  virtual void lives(std::span<const Life> lives) = 0;
  // Every life has been reported.
  virtual void finish(const Lifetimes& lifetimes) = 0;
};

void find_lifetimes(const TraceFile& trace, LifeRules rules,
                    std::initializer_list<LifeObserver*> observers, const Progress& progress = {});

}  // namespace gcsim
