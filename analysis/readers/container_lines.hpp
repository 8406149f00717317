// Takes a program's lines out of what Docker, Kubernetes, journald and syslog put around them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace gcsim::readers {

class ContainerLines {
 public:
  // What the program wrote, valid until the next call. It is empty while a line is still partial.
  std::string_view unwrap(std::string_view line);
  // At the end of the file: a line whose last part never came, until there are none.
  std::optional<std::string_view> take_partial();
  // The service, pod or process that wrote the last line, or empty if its wrapping names none.
  [[nodiscard]] std::string_view source() const { return source_; }

 private:
  bool skip_label(std::string_view& line);
  std::optional<std::string_view> unwrap_json(std::string_view line);
  std::string_view join(std::string_view stream, std::string_view text, bool is_partial);

  std::map<std::string, std::string> partial_;  // by source and stream, as these interleave
  std::string source_, whole_;
};

}  // namespace gcsim::readers
