// Runs a command and writes the traces of its OCaml or Java processes. Encoding and compressing
// happen here, outside the user's process and on another core.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "traces/metadata.hpp"
#include "traces/record/companion.hpp"
#include "traces/record/launch.hpp"

namespace gcsim::record {

struct RecordedTrace {
  std::filesystem::path path;
  TraceHeader header;
  TraceSummary summary;
  Bytes file_size;
  std::string notice;  // about the program, which may still be running
};

// With --process, gcsim record writes a file for each process.
enum class Files : bool { one, one_each };
inline constexpr std::size_t most_files = 1024;

struct Recording {
  int wait_status = 0;
  std::vector<RecordedTrace> traces;
  OtherProcesses others;  // of the whole command, or that the named processes started
  Warnings warnings;      // that are of no single trace
  std::vector<std::string> errors;
  bool found_nothing = false;  // to attach to. The one error says why
};

// The second process goes to NAME.2.EXT, and so on.
std::filesystem::path trace_path(const std::filesystem::path& path, std::size_t index);

// `saved` is told of each trace as soon as it is written.
Recording record_command(const Target& target, GuestLibraries guests, CompanionMaker companion,
                         const std::filesystem::path& output, Files files = Files::one,
                         const std::function<void(const RecordedTrace&)>& saved = {});

}  // namespace gcsim::record
