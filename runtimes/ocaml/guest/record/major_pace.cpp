#include "runtimes/ocaml/guest/record/major_pace.hpp"

#include <algorithm>

namespace gcsim::record::ocaml {
namespace {

constexpr std::uint64_t least_growth_words = 1 << 20;
// The real cycles lag behind the model's by one or two such parts of a cycle.
constexpr std::uint64_t questions_per_cycle = 24;

}  // namespace

bool MajorPace::is_watched() const {
  return plain_.heap().known && (following_ || has_finalisers_ || runtime_.has_ephemerons());
}

bool MajorPace::is_behind() const {
  const PlainHeap& model = plain_.heap();
  return following_ && (model.markings_ended > ended_ || model.markings_begun > begun_);
}

bool MajorPace::is_overgrown() const {
  const std::uint64_t allowed = following_ ? plain_.heap().heap_words * 3 / 2 : live_words_ * 3 / 2;
  return fresh_words_ > std::max(allowed, least_growth_words) || pressure_ > (following_ ? 2 : 1);
}

bool MajorPace::epoch_ended() {
  ++epochs_;
  if (is_watched() && !following_) {
    plain_.ask_now();
    begun_ = ended_ = plain_.heap().markings_ended;
  }
  following_ = is_watched();
  if (following_ && plain_.age() > std::max(epochs_, last_length_) / questions_per_cycle)
    plain_.ask_ahead();
  return is_behind() || is_overgrown();
}

bool MajorPace::work() {
  const bool ended = runtime_.can_begin_cycle() && catch_up();
  runtime_.skip_slice();
  return ended;
}

bool MajorPace::catch_up() {
  const PlainHeap model = plain_.heap();
  if ((following_ && model.markings_ended > ended_) || is_overgrown()) {
    begun_ = ended_ = model.markings_ended;
    finish_cycle();
    return true;
  }
  if (is_behind()) runtime_.begin_cycle();
  begun_ = model.markings_begun;
  return false;
}

void MajorPace::cycle_was_forced() {
  plain_.ask_now();
  begun_ = ended_ = plain_.heap().markings_ended;
  restart();
}

// The runtime may end an epoch meanwhile, which must not find the same cycle due.
void MajorPace::finish_cycle() {
  const std::uint64_t fresh = fresh_words_;
  restart();
  live_words_ = runtime_.finish_cycle(fresh);
}

void MajorPace::restart() {
  last_length_ = std::exchange(epochs_, 0);
  fresh_words_ = 0;
  pressure_ = 0;
}

}  // namespace gcsim::record::ocaml
