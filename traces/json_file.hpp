// Reading and printing the JSON documents that users keep.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "traces/error.hpp"

namespace gcsim {

using Json = nlohmann::ordered_json;

// Text that is not UTF-8, as a command line may be, gets replacement characters.
std::string pretty(const Json& document);

// Its errors give the cause, and leave naming the file to the caller.
Json parse_json_file(const std::filesystem::path& path);
void check_schema(const Json& document, int supported);

// Whatever goes wrong, in parsing or in `read`, becomes an Error that names the file.
template <class Read>
auto read_json_file(const std::filesystem::path& path, Read read) {
  try {
    return read(parse_json_file(path));
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();  // starts with the library's own label
    throw Error("{}: {}", path.string(), cause.substr(cause.find(' ') + 1));
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace gcsim
