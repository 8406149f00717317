// Both importers. What they accept must be a trace that reads back.
#include <cstdlib>

#include "tests/fuzz/fuzz.hpp"
#include "traces/binary/reader.hpp"
#include "traces/text/import.hpp"

namespace gcsim {

void fuzz(std::string_view input) {
  import_text(file_holding(input), scratch_file("trace"));
  struct : TraceSink {
    void epoch(const Epoch& /*epoch*/) override {}
    void event(const Event& /*event*/) override {}
  } sink;
  try {
    TraceFile(scratch_file("trace")).read(sink);
  } catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    std::abort();
  }
}

}  // namespace gcsim
