// One reader for each format. All of them see every line, so a file is read once, from a pipe if
// need be, and its format may start anywhere in it.
#pragma once

#include <memory>
#include <string_view>

#include "analysis/readers/reading.hpp"

namespace gcsim::readers {

// Its errors give the cause, and leave naming the file and line to the caller.
class Reader {
 public:
  virtual ~Reader() = default;

  // Passes over a line that is not of its format.
  virtual void read(std::string_view line) = 0;
  // The lines that follow are of this container or process. It is empty if the file names none.
  virtual void note_source(std::string_view /*source*/) {}
  // Whether the lines so far held its format, even if damaged.
  [[nodiscard]] virtual bool recognised() const = 0;
  virtual Reading finish() = 0;
};

std::unique_ptr<Reader> gprof_reader();
std::unique_ptr<Reader> perf_report_reader();
std::unique_ptr<Reader> folded_stacks_reader();
std::unique_ptr<Reader> ocaml_statistics_reader();
std::unique_ptr<Reader> olly_text_reader();
std::unique_ptr<Reader> olly_json_reader();
std::unique_ptr<Reader> mmtk_reader();
std::unique_ptr<Reader> hotspot_unified_reader();
std::unique_ptr<Reader> hotspot_legacy_reader();

}  // namespace gcsim::readers
