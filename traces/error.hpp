// Errors meant for the user. The message is one line that names the file and the cause.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace gcsim {

// Bad input, or a failure of the system.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// A mistake on the command line.
class UsageError : public Error {
 public:
  using Error::Error;
};

// A failure to write, which is no fault of the input that was being read.
class OutputError : public Error {
 public:
  using Error::Error;
};

}  // namespace gcsim
