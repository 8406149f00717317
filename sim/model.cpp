#include "sim/model.hpp"

#include <charconv>

#include "sim/runtime.hpp"

namespace gcsim {

std::optional<std::uint64_t> option_value(std::string_view options, std::string_view name) {
  const std::string key = std::string(",").append(name).append("=");
  const std::string list = std::string(",").append(options);
  const std::size_t at = list.find(key);
  if (at == list.npos) return {};
  std::uint64_t value = 0;
  std::from_chars(list.data() + at + key.size(), list.data() + list.size(), value);
  return value;
}

std::string Trace::unmodelled_collector() const {
  return model_.runtime().unmodelled_collector(header());
}

}  // namespace gcsim
