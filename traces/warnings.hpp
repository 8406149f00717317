// Every warning that is not of one runtime: its code and its text. A runtime declares its own.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "traces/warning.hpp"

namespace gcsim {

struct WarningKind {
  enum Standing : bool { always, until_run };  // a real run at the setting answers the second

  std::string_view code;
  std::string_view pattern;  // with {} for each argument
  Standing standing = always;

  template <class... Arguments>
  Warning operator()(const Arguments&... arguments) const {
    return {std::string(code),
            {fmt::to_string(arguments)...},
            fmt::format(fmt::runtime(pattern), arguments...),
            standing == until_run};
  }
  // Null if there is none of this kind.
  [[nodiscard]] const Warning* in(const Warnings& warnings) const {
    const auto found = std::ranges::find(warnings, code, &Warning::code);
    return found == warnings.end() ? nullptr : &*found;
  }
};

// Appends those that are not there yet.
template <class Item>
void add_new(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
}

namespace warning {

#define GCSIM_WARNING(code, ...) inline constexpr WarningKind code{#code, __VA_ARGS__};
#include "traces/warnings.def"
#undef GCSIM_WARNING

}  // namespace warning
}  // namespace gcsim
