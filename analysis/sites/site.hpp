// The lines of a program that allocate, and what each costs the collector.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "sim/result.hpp"
#include "traces/sampling.hpp"

namespace gcsim {

// What some objects cost.
struct Burden {
  double allocated_bytes = 0;
  double promoted_bytes = 0;
  double gc_seconds = 0;
  double variance = 0;      // of gc_seconds, from sampling
  std::size_t samples = 0;  // that cost anything

  void operator+=(const Burden& more) {
    allocated_bytes += more.allocated_bytes;
    promoted_bytes += more.promoted_bytes;
    gc_seconds += more.gc_seconds;
    variance += more.variance;
    samples += more.samples;
  }
  [[nodiscard]] Burden times(double factor) const {
    return {allocated_bytes * factor, promoted_bytes * factor, gc_seconds * factor,
            variance * factor * factor, samples};
  }
  [[nodiscard]] bool is_none() const { return allocated_bytes == 0 && gc_seconds == 0; }
};

struct Site {
  SourceFrame frame;
  std::string library_call{};  // through which it allocates most, if any
  Burden burden{};
  double retained_bytes = 0;
  double gain_seconds = 0;
  bool gain_is_simulated = false;
  bool grows = false;                  // through the whole run
  std::vector<SourceFrame> holders{};  // the nearest first
  std::string type{};                  // of most of its objects, where the runtime tells
  std::string root{};                  // that holds the last of them, if that is known

  // Its error is then over a fifth.
  [[nodiscard]] bool has_few_samples() const { return burden.samples > 0 && burden.samples < 25; }
};

struct StackCost {
  std::vector<std::uint32_t> frames;  // the innermost first
  std::size_t site_depth;             // the place of its site among them
  Burden burden;
};

struct SiteProfile {
  Result whole;
  std::vector<Site> sites;  // the largest gain first
  Burden unattributed;
  std::vector<SourceFrame> frames;
  std::vector<StackCost> stacks;  // those that cost anything

  void sort() {
    std::ranges::stable_sort(sites, std::greater(), [](const Site& it) {
      return std::tuple(it.gain_seconds, it.burden.gc_seconds, it.burden.allocated_bytes);
    });
  }
  // Of the sites, the stacks and what is unattributed.
  void scale_times(double factor) {
    const auto scale = [&](Burden& it) {
      it.gc_seconds *= factor;
      it.variance *= factor * factor;
    };
    for (Site& it : sites) {
      scale(it.burden);
      it.gain_seconds *= factor;
    }
    for (StackCost& it : stacks) scale(it.burden);
    scale(unattributed);
  }
};

}  // namespace gcsim
