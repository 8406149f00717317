// Where all domains meet at the end of a minor collection, so that one of them can work while no
// other runs. They must agree on whether to come, whatever fails meanwhile.
#pragma once

#include <atomic>
#include <cstdint>

#include "traces/record/guest/spin_lock.hpp"

namespace gcsim::record::ocaml {

class Meeting {
 public:
  // From that collection on. Only the first call counts.
  void call(std::uint64_t collection) {
    std::uint64_t none = uncalled;
    first_.compare_exchange_strong(none, collection);
  }
  // For good, and only from within one.
  void dismiss() { first_ = dismissed; }

  [[nodiscard]] bool is_uncalled() const { return first_ == uncalled; }
  [[nodiscard]] bool is_due(std::uint64_t collection) const { return collection >= first_; }

  // The last to arrive does the work.
  template <class Work>
  void attend(int participants, Work work) {
    if (participants == 1) return work();
    const std::uint64_t round = rounds_;
    if (++arrived_ < participants) return spin_until([&] { return rounds_ != round; });
    work();
    arrived_ = 0;
    ++rounds_;
  }

 private:
  static constexpr std::uint64_t uncalled = ~std::uint64_t{0}, dismissed = uncalled - 1;

  std::atomic<std::uint64_t> first_ = uncalled;
  std::atomic<int> arrived_ = 0;
  std::atomic<std::uint64_t> rounds_ = 0;
};

}  // namespace gcsim::record::ocaml
