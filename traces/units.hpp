// Quantities that must not be mixed up.
#pragma once

#include <compare>
#include <cstdint>

namespace gcsim {

template <class Unit, class Count = std::uint64_t>
struct Quantity {
  Count count{};

  constexpr Quantity() = default;
  constexpr explicit Quantity(Count n) : count(n) {}

  constexpr Quantity& operator+=(Quantity other) { return count += other.count, *this; }
  constexpr Quantity& operator-=(Quantity other) { return count -= other.count, *this; }
  friend constexpr Quantity operator+(Quantity a, Quantity b) { return a += b; }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return a -= b; }
  friend constexpr Quantity operator*(Quantity a, Count n) { return Quantity{a.count * n}; }
  friend constexpr Quantity operator/(Quantity a, Count n) { return Quantity{a.count / n}; }
  // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads a defaulted comparison.
  friend constexpr auto operator<=>(Quantity, Quantity) = default;

  [[nodiscard]] constexpr double real() const { return static_cast<double>(count); }
};

using Bytes = Quantity<struct ByteUnit>;
using Words = Quantity<struct WordUnit>;
using Cycles = Quantity<struct CycleUnit, double>;

inline constexpr Bytes word_size{8};
inline constexpr Bytes page_size{4096};

constexpr Bytes to_bytes(Words words) { return word_size * words.count; }
constexpr Words to_words(Bytes bytes) {
  return Words{(bytes.count + word_size.count - 1) / word_size.count};
}

// A byte address in the simulated process.
enum class Address : std::uint64_t {};

constexpr std::uint64_t raw(Address address) { return static_cast<std::uint64_t>(address); }
constexpr Address operator+(Address base, Bytes offset) {
  return Address{raw(base) + offset.count};
}

}  // namespace gcsim
