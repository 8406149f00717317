#include "runtimes/hotspot/parallel/adaptive_policy.hpp"

#include <utility>

namespace gcsim::hotspot {
namespace {

constexpr std::uint64_t increment_percent = 20;
constexpr std::uint64_t decrement_percent = 5;

Bytes whole_bytes(double size) { return Bytes{static_cast<std::uint64_t>(size)}; }

}  // namespace

AdaptivePolicy::AdaptivePolicy(const Settings& settings, const YoungLayout& young, Bytes old)
    : goal_(1 / (1 + static_cast<double>(settings.at("GCTimeRatio")))),
      pause_goal_(static_cast<double>(settings.at("MaxGCPauseMillis")) / 1000),
      max_threshold_(static_cast<unsigned>(settings.at("MaxTenuringThreshold"))),
      threshold_(settings.at("UseAdaptiveSizePolicy") != 0 ? std::min(7U, max_threshold_)
                                                           : max_threshold_),
      eden_(young.eden()),
      survivor_(young.to()),
      headroom_(std::min(young.eden(), old)) {}

Bytes AdaptivePolicy::expected_promotion() const { return whole_bytes(promoted_.padded()); }

void AdaptivePolicy::Costs::add(double now, double length) {
  const double whole = std::max(now - std::exchange(last_end, now), length + 1e-9);
  share.add(length / whole);
  pause.add(length);
  interval.add(whole);
}

void AdaptivePolicy::young_collection_ended(double now, double pause) {
  minor_.add(now_ = now, pause);
}

void AdaptivePolicy::note_survivors(Bytes survived, Bytes promoted, bool overflowed) {
  survived_.add((survived + promoted * overflowed).real());
  promoted_.add(promoted.real());
}

void AdaptivePolicy::full_collection_ended(double now, double pause) {
  major_.add(now_ = now, pause);
}

bool AdaptivePolicy::pauses_are_too_long() const {
  return pause_goal_ > 0 && std::max(minor_.pause.padded(1), major_.pause.padded(1)) > pause_goal_;
}

// The cost of full collections fades when there has been none for long.
bool AdaptivePolicy::costs_too_much() const {
  const double fading =
      std::min(1.0, 10 * major_.interval.mean() / std::max(now_ - major_.last_end, 1e-9));
  return minor_.share.mean() + fading * major_.share.mean() > goal_;
}

Bytes AdaptivePolicy::grown(Bytes size, std::uint64_t supplement, const Costs& own) const {
  const Bytes step = round_up(size / 100 * (increment_percent + supplement), parallel_grain);
  const double part = own.share.mean() / std::min(minor_.share.mean() + major_.share.mean(), 1.0);
  return size + whole_bytes(step.real() * part);
}

Bytes AdaptivePolicy::shrunk(Bytes size) const {
  return size - whole_bytes((size / 100 * decrement_percent).real() * size.real() /
                            (eden_ + headroom_).real());
}

void AdaptivePolicy::size_survivors(bool overflowed, Bytes limit) {
  if (!is_ready()) return;
  const Bytes wanted =
      std::max(round_up(whole_bytes(survived_.padded()), parallel_grain), parallel_grain);
  survivor_ = std::min(wanted, limit);
  const double minor = minor_.share.mean();
  const double major = major_.share.mean();
  if (overflowed || wanted > limit || minor > 1.1 * major) {
    threshold_ -= threshold_ > 1;
  } else if (major > 1.1 * minor) {
    threshold_ += threshold_ < max_threshold_;
  }
}

void AdaptivePolicy::size_eden(Bytes current, Bytes limit, bool after_full) {
  eden_ = current;
  if (pauses_are_too_long()) {
    if (minor_.pause.padded(1) > major_.pause.padded(1))
      eden_ -= round_down(eden_ / 100 * decrement_percent, parallel_grain);
  } else if (costs_too_much()) {
    eden_ = grown(eden_, eden_supplement_, minor_);
  } else if (is_ready()) {
    eden_ = shrunk(eden_);
  }
  eden_ =
      std::max(std::min(round_up(eden_, parallel_grain), std::max(limit, current)), parallel_grain);
  if (!after_full && minor_.pause.count() % 8 == 0) eden_supplement_ /= 2;
}

void AdaptivePolicy::size_headroom(Bytes limit) {
  limit = std::max(limit, headroom_);
  if (pauses_are_too_long()) {
    headroom_ -= round_down(headroom_ / 100 * decrement_percent, parallel_grain);
  } else if (costs_too_much()) {
    headroom_ = grown(headroom_, headroom_supplement_, major_);
  } else if (is_ready()) {
    headroom_ = shrunk(headroom_);
  }
  headroom_ = std::max(std::min(round_up(headroom_, parallel_grain), limit), parallel_grain);
  if (major_.pause.count() % 2 == 0) headroom_supplement_ /= 2;
}

}  // namespace gcsim::hotspot
