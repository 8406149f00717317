#include "traces/json_file.hpp"

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

namespace gcsim {
namespace {

constexpr int max_depth = 32;
constexpr std::size_t max_values = 20'000'000;

// JSON has one kind of number, and tools that edit it write 120 back as 120.0.
void make_whole(Json& value) {
  if (!value.is_number_float()) return;
  const auto number = value.get<double>();
  if (number >= 0 && number <= 0x1p53 && number == std::floor(number))
    value = static_cast<std::uint64_t>(number);
}

}  // namespace

std::string pretty(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json parse_json_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("{}", std::strerror(errno));
  if (std::filesystem::is_directory(path)) throw Error("{}", std::strerror(EISDIR));
  if (file.peek() == EOF) throw Error("the file is empty");
  std::size_t values = 0;
  Json document = Json::parse(file, [&](int depth, Json::parse_event_t /*event*/, Json& value) {
    if (depth > max_depth) throw Error("it is nested more than {} deep", max_depth);
    if (++values > max_values) throw Error("it has more than {} values", max_values);
    make_whole(value);
    return true;
  });
  if (!document.is_object()) throw Error("expected a JSON object");
  return document;
}

void check_schema(const Json& document, int supported) {
  const Json& schema = document.at("schema");
  if (schema != supported)
    throw Error("it has schema {}, and this gcsim reads {}", schema.dump(), supported);
}

}  // namespace gcsim
