#include "runtimes/ocaml/v5/settings.hpp"

#include "runtimes/ocaml/v4/settings.hpp"

namespace gcsim {

const std::vector<SettingSpec>& ocaml5_setting_specs() {
  static const std::vector<SettingSpec> specs = [] {
    std::vector<SettingSpec> kept;
    for (const char* name : {"s", "o", "M", "m", "n"})
      kept.push_back(find_setting(ocaml4_setting_specs(), name));
    kept.back().fallback = 70'000;
    kept.back().help = "off-heap memory past which a block starts in the major heap";
    return kept;
  }();
  return specs;
}

}  // namespace gcsim
