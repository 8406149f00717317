#include "runtimes/mmtk/settings.hpp"

#include <array>

#include "heap/graph/regions.hpp"

namespace gcsim {

SettingSpecs generational_setting_specs() {
  constexpr std::uint64_t largest = regions::size.count / 2;
  static constexpr std::array<std::string_view, 3> policies{"bounded", "fixed", "appel"};
  static constexpr std::array<std::string_view, 3> barriers{"slot", "object", "card"};
  static const std::vector<SettingSpec> specs{
      {"heap", "Xmx", "", Unit::bytes, 512 << 20, 16, largest,
       "fixed size of the whole heap, copy reserve included"},
      {"nursery", "Xmn", "minor-heap", Unit::bytes, 32 << 20, 4096, largest,
       "size of a fixed nursery, or the most that a bounded one takes"},
      {"nursery-policy", "", "", Unit::choice, 0, 0, 2,
       "bounded, fixed, or appel: half of the free heap", policies},
      {"barrier", "", "", Unit::choice, 0, 0, 2,
       "what the write barrier logs: slot, object or card", barriers},
  };
  return specs;
}

}  // namespace gcsim
