// A trace reduced to what a generational collector's pacing depends on, whatever its settings.
// Times are words of young allocation.
//
// Note [spans]. An object's span runs from its anchor (see Life) to its death. A minor collection
// promotes what was born since the last one, except the objects whose whole span lies between the
// two. For an interval of length w, those are the objects with a span of at most w that died by
// its end, less those that were anchored by its start. So for each w two curves are enough:
//
//   outlasting(t) = words born by t - words with a span of at most w that were anchored by t
//   in_flight(t)  = words with a span of at most w that covers t
//   promoted(from, to) = outlasting(to) - outlasting(from) + in_flight(to)
//
// They are tabulated for lengths half an octave apart, in a fixed number of columns of time.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "heap/cells/domain_fills.hpp"
#include "heap/lifetimes/pass.hpp"

namespace gcsim {

// Without the call that llround would take.
inline Words whole_words(double words) {
  return Words{static_cast<std::uint64_t>(2 * std::max(words, 0.0) + 1) / 2};
}

struct Summary {
  // What is reachable at one time.
  struct Live {
    double words = 0;
    double ephemerons = 0;
    double ephemeron_words = 0;
    double globals = 0;
    double large_words = 0;  // see Allocation
  };

  struct Curves {
    double outlasting;  // at the column's start
    double in_flight;   // on average over the column
  };

  struct Lifespan {
    Words anchor;  // zero if it is promoted whatever happens
    Words birth;
    Words death;

    [[nodiscard]] bool survives(Words last_minor, Words now) const {
      return death > now || anchor < last_minor || (anchor == Words{} && birth > Words{});
    }
  };

  // Direct allocation, or else an event. Small allocations are gathered into one.
  struct Moment {
    Words time;
    Allocation direct;
    Words largest;  // block of it
    Words unwritten;
    std::uint64_t amount;
    std::uint64_t limit;
    Lifespan object;
    std::uint32_t name;  // in `names`
    EventKind kind;
  };

  // Of several domains, over a stretch as long as a usual minor heap lasts.
  struct Shared {
    Words from;
    Sharing sharing;
  };

  // Averages over the words that outlive their epoch.
  struct Shape {
    double objects = 0;
    double slots = 0;
    double pointers = 0;
    double large_young_words = 0;  // for each word that is born young
  };

  [[nodiscard]] double promoted(Words from, Words to) const;
  // By one collection of such a nursery, wherever in the run that falls.
  [[nodiscard]] Words most_promotion(Words nursery) const;
  [[nodiscard]] Live live_at(Words time) const;
  // Of a program that holds this one's most live data throughout.
  [[nodiscard]] Summary at_its_fullest() const;
  [[nodiscard]] Event event(const Moment& moment) const {
    return {moment.kind, ObjectId::null, moment.amount, moment.limit, names[moment.name]};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(length, column, curves, live, moments, sharing, names, per_word, unwritten);
  }

  Words length;
  Words column;
  std::vector<Curves> curves;  // a row of columns for each length of interval
  std::vector<Live> live;      // at each column's start
  std::vector<Moment> moments;
  std::vector<Shared> sharing;
  std::vector<std::string> names;
  Shape per_word;
  Unwritten unwritten;
};

// Fills in `summary`, which must be empty.
std::unique_ptr<LifeObserver> summariser(const TraceFile& trace, Summary& summary);
Summary summarise(const TraceFile& trace, YoungWeakness weakness);

}  // namespace gcsim
