// What another tool's file says about a run: a Result, and what a Result has no place for.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "sim/result.hpp"

namespace gcsim {

struct Reading {
  struct Counter {
    std::string name;
    Figure mutator{}, gc{}, total{};
    std::string note{};  // why a value is missing or unreliable
  };

  std::string format;
  Result result;
  bool lower_bound = false;  // of GC time and share
  std::string verdict;

  // Shares of the whole profile, heaviest first.
  Tally gc_activities;
  Tally runtime_activities;  // the runtime's other work, on the mutator's account
  Tally functions;           // outside the GC
  Tally unnamed;             // bare addresses, by executable

  std::vector<Counter> counters;
  Tally details;
  std::vector<Tally> blocks;  // of OCaml's statistics, if there are several

  void warn(Warning it) { result.warnings.push_back(std::move(it)); }

  // Collections are missing, so the counts are too low as well, and there is no verdict.
  void mark_incomplete(const std::string& cause) {
    lower_bound = true;
    verdict.clear();
    warn(warning::collections_missing(cause));
  }
};

inline bool is_incomplete(const Result& result) {
  return warning::collections_missing.in(result.warnings) != nullptr;
}

}  // namespace gcsim
