// What the fuzzers share. An Error is a proper refusal, and anything else that escapes is a fault.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <filesystem>

#include "traces/error.hpp"
#include "traces/output_file.hpp"

namespace gcsim {

void fuzz(std::string_view input);

inline std::filesystem::path scratch_file(std::string_view name) {
  return std::filesystem::temp_directory_path() / fmt::format("gcsim-{}-{}", getpid(), name);
}

inline std::filesystem::path file_holding(std::string_view input) {
  write_file(scratch_file("input"), input);
  return scratch_file("input");
}

template <class Step>
void unless_refused(Step step) {
  try {
    step();
  } catch (const Error&) {
    return;
  }
}

}  // namespace gcsim

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcsim::unless_refused([&] { gcsim::fuzz({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
