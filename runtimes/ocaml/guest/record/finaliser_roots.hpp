// The functions of a domain's finalisers, and the values that wait for theirs to run. The runtime
// can only list them all, so a long list is kept until something may have changed it.
#pragma once

#include <algorithm>
#include <vector>

#include "runtimes/ocaml/guest/vm/runtime.hpp"

namespace gcsim::record::ocaml {

class FinaliserRoots {
 public:
  // Only the runtime knows where a young function will be.
  void note_registration(Value function, bool is_young) {
    ++listed_;
    if (roots_.empty() || roots_.back() != function) roots_.push_back(function);
    has_young_ |= is_young;
  }

  // What has left the list cannot be freed before a cycle has ended. A domain among others may
  // adopt finalisers at any time.
  void add_to(std::vector<Value>& roots, const Runtime& runtime, bool is_alone) {
    const bool is_long = listed_ >= long_list && is_alone;
    const bool collected = is_long && has_collected(runtime);
    if (!is_long || collected || has_young_ || !is_settled_) list(runtime);
    roots.insert(roots.end(), roots_.begin(), roots_.end());
  }

  // How many the next epoch may have to list.
  [[nodiscard]] std::size_t work() const { return is_settled_ ? 0 : listed_; }

 private:
  static constexpr std::size_t long_list = 4096;

  bool has_collected(const Runtime& runtime) {
    Sample now{};
    runtime.count(now);
    const std::int64_t cycles = now[Flow::major_collections] + now[Flow::compactions];
    return std::exchange(cycles_, cycles) != cycles;
  }

  // Most finalisers share their function with the one before.
  void list(const Runtime& runtime) {
    roots_.clear();
    runtime.scan_finalisers(roots_);
    is_settled_ = std::exchange(listed_, roots_.size()) == roots_.size() && !has_young_;
    has_young_ = false;
    if (listed_ >= long_list) roots_.erase(std::unique(roots_.begin(), roots_.end()), roots_.end());
  }

  std::vector<Value> roots_;
  std::size_t listed_ = 0;
  std::int64_t cycles_ = -1;
  bool has_young_ = false;
  bool is_settled_ = false;  // the last list held no surprise
};

}  // namespace gcsim::record::ocaml
