#include "runtimes/hotspot/guest/record/stamps.hpp"

namespace gcsim::record::hotspot {
namespace {

// The mark word (oops/markWord.hpp). Above these bits a compact header has the class.
constexpr std::uint64_t own_bits = (std::uint64_t{1} << 42) - 1;
constexpr std::uint64_t unlocked = 1;
// Unlocked, with a hash, and of an age that no object reaches in the recording heap.
constexpr std::uint64_t stamp_sign = 1 << 11 | 15 << 3 | unlocked;
constexpr int number_shift = 12;

bool is_stamp(std::uint64_t mark) { return mark % (1 << number_shift) == stamp_sign; }

}  // namespace

void Stamps::apply(const Shadow& shadow) {
  unusual_marks_.clear();
  unusual_marks_.reserve(shadow.objects());
  found_.clear();
  found_.reserve(shadow.objects());
  bottom_ = shadow.bottom();
  stamped_ = 0;
  for (Pointer at = bottom_; at < shadow.top(); at += objects_.size_of(at), ++stamped_) {
    const std::uint64_t mark = load(at);
    const std::uint32_t number = shadow.number_at(at);
    if ((mark & own_bits) != unlocked) unusual_marks_.emplace_back(number, mark);
    store(at, (mark & ~own_bits) | std::uint64_t{number} << number_shift | stamp_sign);
  }
}

void Stamps::remove(Pointer top) noexcept {
  if (bottom_ == 0) return;
  auto unusual = unusual_marks_.begin();
  for (Pointer at = std::exchange(bottom_, 0);
       at < top && found_.size() < stamped_ && is_stamp(load(at)); at += objects_.size_of(at)) {
    const std::uint64_t mark = load(at);
    const auto number = static_cast<std::uint32_t>((mark & own_bits) >> number_shift);
    found_.push_back(number);
    while (unusual != unusual_marks_.end() && unusual->first < number) ++unusual;
    const bool saved = unusual != unusual_marks_.end() && unusual->first == number;
    store(at, saved ? unusual->second : (mark & ~own_bits) | unlocked);
  }
}

}  // namespace gcsim::record::hotspot
