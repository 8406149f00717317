// A place in the simulated heap.
#pragma once

#include <cstdint>

namespace gcsim {

// A cell's number. As a pointer it names an object's header. Distances are plain counts of cells.
enum class Ref : std::uint32_t {};
inline constexpr Ref null_ref{0};
inline constexpr Ref foreign_ref{1};

constexpr std::uint32_t raw(Ref ref) { return static_cast<std::uint32_t>(ref); }
constexpr Ref operator+(Ref ref, std::uint32_t cells) { return Ref{raw(ref) + cells}; }
constexpr Ref operator-(Ref ref, std::uint32_t cells) { return Ref{raw(ref) - cells}; }
constexpr std::uint32_t operator-(Ref to, Ref from) { return raw(to) - raw(from); }
constexpr Ref& operator+=(Ref& ref, std::uint32_t cells) { return ref = ref + cells; }
constexpr Ref& operator-=(Ref& ref, std::uint32_t cells) { return ref = ref - cells; }
constexpr Ref& operator++(Ref& ref) { return ref += 1; }

// Without a branch, which survival would make unpredictable.
constexpr Ref null_unless(bool alive, Ref ref) { return Ref{raw(ref) & -std::uint32_t{alive}}; }

}  // namespace gcsim
