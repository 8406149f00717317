// Each of gcsim's commands, as a function from a request to an answer. See docs/library.md.
//
// A request's fields are the command's flags, spelled as on the command line: "150MiB", "s=1M".
// One that is left as it is takes the flag's default. A function throws std::runtime_error where
// the command would print an error and nothing else.
#pragma once

#include <string_view>

#include "gcsim.hpp"

namespace gcsim::commands {

using Strings = std::vector<std::string>;

enum Status : int { done = 0, failed = 1, bad_usage = 2, threshold_missed = 3 };

// What every answer has. Its text or its JSON is empty where the command prints none.
struct Reply {
  std::function<std::string()> text = [] { return ""; };
  std::function<std::string()> json = [] { return ""; };
  Warnings warnings{};
  int status = done;    // as the command line exits
  Strings errors{};     // why that is not `done`
  int wait_status = 0;  // of the user's program, if it failed or was interrupted
};

// Told of what happens meanwhile, possibly from another thread.
struct Listener {
  std::function<void(std::string_view message)> say = [](std::string_view) {};
  std::function<void(std::string_view task, double done)> progress{};
  // A part of the answer that is ready while the user's program runs on. The answer leaves it out.
  std::function<void(const Reply&)> early{};
  // The start of a tuning's text, while its sites are worked out. The answer leaves it out.
  std::function<void(std::string_view text)> decided{};
};

// Parts that several requests have.

struct Program {
  Strings command{};
  Strings processes{};
  std::string after{}, length{}, load{};  // `length` is --for
  bool keep_arguments = false;
  bool in_turns = false;  // where it runs at several settings
};

struct Limits {
  std::string max_memory{}, max_pause{}, max_p99{}, max_gc_share{};
  std::string minimize = "time";
  bool same_input = false;
  std::string max_paused{}, max_delay{};
};

struct Setting {
  std::string model{};
  Strings set{};
};

struct Pricing {
  Strings baselines{};
  std::string profile{};
  bool no_cache = false, no_prefetch = false;
  std::uint64_t cache_sampling = 8;
};

struct Pictures {
  std::string html{}, csv{};
};

struct Effort {
  std::uint64_t jobs = 0;
  bool fresh = false;
};

// Answers.

struct Results : Reply {
  std::vector<Prediction> results{};  // measurements have the same form
};

struct Advice : Reply {
  std::optional<Prediction> current{}, best{};   // no best if nothing is within the limits
  std::string environment{}, flags{}, source{};  // to paste. All are empty if there is no line
  double gain_seconds = 0, gain_error_seconds = 0;
  std::vector<Prediction> points{};
  std::vector<std::size_t> frontier{};
  std::optional<std::size_t> best_index{};
  std::uint64_t container_bytes =
      0;  // the limit to give a JVM with the line, for a goal about memory
};

struct Recorded : Reply {
  std::vector<std::filesystem::path> traces{};
};

struct Sites : Reply {
  struct Site {
    SourceFrame frame;
    double gc_seconds, gain_seconds;
  };
  std::vector<Site> sites{};  // the most to gain first
};

struct Difference : Reply {
  std::optional<double> change{}, noise{};  // shares of the first's GC work. None without a verdict
};

// Commands that run a program.

struct TuneRequest {
  Program program{};
  Limits limits{};
  std::uint64_t runs = 11;
  std::string before{};
  bool any_output = false;
  std::string output{};
  Pictures pictures{};
  Strings inputs{};
  std::string trace{};
  std::string prior{};
};
GCSIM_API Advice tune(const TuneRequest& request, const Listener& listener = {});

struct RecordRequest {
  Program program{};
  std::string output = "trace.bin";
};
GCSIM_API Recorded record(const RecordRequest& request, const Listener& listener = {});

struct MeasureRequest {
  Program program{};
  Strings set{}, vary{};
  std::uint64_t runs = 1, slices = 0;
  std::string output{};
  bool live = false;
  std::string jsonl{}, prometheus{}, interval{}, name{};
};
GCSIM_API Results measure(const MeasureRequest& request, const Listener& listener = {});

struct CalibrateRequest {
  std::string output{}, runtime{}, from{};
  std::uint64_t runs = 1;
  bool callgrind = false;
};
GCSIM_API Reply calibrate(const CalibrateRequest& request, const Listener& listener = {});

// Commands that predict.

struct ReplayRequest {
  std::string trace{};
  Setting setting{};
  Pricing pricing{};
  std::uint64_t slices = 0;
  std::string format = "text";  // of `text`
  std::string timeline{};
  Pictures pictures{};
};
GCSIM_API Results replay(const ReplayRequest& request, const Listener& listener = {});

struct SitesRequest {
  std::string trace{};
  Setting setting{};
  Pricing pricing{};
  Strings libraries{};
  std::uint64_t top = 10, simulate = 4;
  bool partial = false;
  std::string html{}, folded{}, pprof{};
};
GCSIM_API Sites sites(const SitesRequest& request, const Listener& listener = {});

struct DiffRequest {
  std::string before{}, after{}, fail_above{};
  Setting setting{};
  Strings libraries{};
  bool partial = false;
};
GCSIM_API Difference diff(const DiffRequest& request, const Listener& listener = {});

struct SweepRequest {
  Strings traces{}, vary{}, set{}, models{};
  std::string match{};
  Limits limits{};
  Pricing pricing{};
  bool exact = false, partial = false;
  std::string shard{};
  bool wants_shard_file = true;  // under its default name, if there is no `output`
  bool verify = false;
  Program program{};  // for `verify`, as are the next two
  std::uint64_t runs = 3;
  bool any_output = false;
  Effort effort{};
  std::string output{};
  Pictures pictures{};
};
GCSIM_API Advice sweep(const SweepRequest& request, const Listener& listener = {});

struct MergeRequest {
  Strings shards{};
  Effort effort{};
  std::string output{};
  Pictures pictures{};
};
GCSIM_API Advice merge(const MergeRequest& request, const Listener& listener = {});

struct CompareRequest {
  std::string trace{};
  Strings measurements{};
  std::string tolerance{};
  Pricing pricing{};
  Pictures pictures{};
};
// Its results are each prediction, followed by its measurement.
GCSIM_API Results compare(const CompareRequest& request, const Listener& listener = {});

// Commands on files.

struct ReadRequest {
  std::string file{}, format{};
};
GCSIM_API Results read(const ReadRequest& request, const Listener& listener = {});

struct CheckRequest {
  std::string file{}, warning = "20", critical = "40", max_age{};
};
// It does not throw. Its status is a Nagios plugin's.
GCSIM_API Reply check(const CheckRequest& request, const Listener& listener = {});

struct FileRequest {
  std::string input{}, output{};
  bool keep_arguments = false;
};
GCSIM_API Reply info(const FileRequest& request, const Listener& listener = {});
GCSIM_API Reply import_trace(const FileRequest& request, const Listener& listener = {});
GCSIM_API Reply export_trace(const FileRequest& request, const Listener& listener = {});

struct SynthRequest {
  std::string pattern{}, output{}, allocate = "64MiB", live = "1MiB";
  std::uint64_t seed = 1;
};
GCSIM_API Reply synth(const SynthRequest& request, const Listener& listener = {});

// With the other names that requests take.
struct Models : Reply {
  Strings models{}, runtimes{};
  std::vector<std::pair<std::string, std::string>> patterns{};  // of `synth`, and what each is
};
GCSIM_API Models models();

GCSIM_API std::string demangle(const std::string& symbol);
// Leaves all that is no symbol as it is.
GCSIM_API std::string demangle_text(const std::string& text);

// For a program that stands in for the command line.

// From now on, signals go on to the user's program while it runs. The library otherwise leaves
// the caller's signals alone.
GCSIM_API void relay_signals();
// Of an exception that a command threw.
GCSIM_API Status status_of(const std::exception& error);

}  // namespace gcsim::commands
