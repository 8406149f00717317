#include "api/file_guard.hpp"

#include <wordexp.h>

#include <boost/algorithm/string.hpp>
#include <map>
#include <regex>
#include <set>

#include "sim/machine/profile.hpp"
#include "traces/error.hpp"
#include "traces/file_identity.hpp"
#include "traces/output_file.hpp"
#include "traces/record/diagnose.hpp"

namespace gcsim::commands {
namespace {

// A program may open a file that is only part of an argument: --in=FILE, -iFILE, @FILE, a class
// path, or a word of a shell's script.
std::set<std::string> possible_files(const std::string& argument) {
  std::set<std::string> files;
  boost::split(files, argument, boost::is_any_of(" \t\n=:,;@<>|&()'\""));
  files.insert({argument, argument.substr(argument.find_first_of("=@") + 1)});
  if (argument.size() > 2 && argument[0] == '-' && argument[1] != '-')
    files.insert(argument.substr(2));
  files.erase("");
  return files;
}

// What a shell makes of quotes, variables, ~ and patterns. Without brackets, nothing can be run.
std::set<std::string> words_of_script(const std::string& script) {
  static const std::regex in_braces(R"(\$\{(\w+)\}(?!\w))");
  static const std::regex arguments(R"(\$[0-9@*])");  // they would be gcsim's own
  std::vector<std::string> commands;
  boost::split(commands,
               std::regex_replace(std::regex_replace(script, in_braces, "$$$1"), arguments, ""),
               boost::is_any_of("\n;<>|&(){}`"));
  std::set<std::string> words = possible_files(script);
  for (const std::string& command : commands) {
    wordexp_t expanded{};
    if (wordexp(command.c_str(), &expanded, WRDE_NOCMD) != 0) continue;
    for (const char* word : std::span(expanded.we_wordv, expanded.we_wordc))
      words.merge(possible_files(word));
    wordfree(&expanded);
  }
  return words;
}

bool names_a_stream(const std::filesystem::path& path) {
  static const std::set<std::string> names{"-", "/dev/stdout", "/dev/stderr", "/dev/fd/1",
                                           "/dev/fd/2"};
  return names.contains(path.native());
}

}  // namespace

FileGuard& FileGuard::reads(std::string what, const std::filesystem::path& path) {
  inputs_.push_back({std::move(what), path});
  return *this;
}

FileGuard& FileGuard::reads(const Strings& inputs, std::initializer_list<FileKind> kinds) {
  for (const std::string& it : inputs) {
    if (it.empty()) throw UsageError("the name of an input file is empty");
    check_kind(it, kinds);
    reads("the input", it == "-" ? "/dev/stdin" : it);
  }
  return *this;
}

FileGuard& FileGuard::reads(const Pricing& pricing) {
  for (const std::string& it : pricing.baselines) {
    check_kind(it, {FileKind::measurement, FileKind::text});
    reads("--baseline", it);
  }
  check_kind(pricing.profile, {FileKind::profile});
  return pricing.profile.empty() ? reads("the saved profile", user_profile_path())
                                 : reads("--profile", pricing.profile);
}

FileGuard& FileGuard::may_write(std::string what, std::filesystem::path path) {
  if (!names_a_stream(path)) outputs_.push_back({std::move(what), std::move(path)});
  return *this;
}

FileGuard& FileGuard::writes(std::string what, std::filesystem::path path) {
  if (!path.empty()) certain_outputs_.push_back(path);
  return may_write(std::move(what), std::move(path));
}

FileGuard& FileGuard::writes(const Pictures& pictures) {
  return writes("--html", pictures.html).writes("--csv", pictures.csv);
}

void FileGuard::may_read(const std::string& what, const std::set<std::string>& words) {
  for (const std::string& file : words) {
    reads(what, file);
    // As in `env PROGRAM`.
    if (const auto program = record::find_program(file)) reads("the program", *program);
  }
}

FileGuard& FileGuard::runs(const Program& program, const std::string& before) {
  const Strings& command = program.command;
  if (command.empty()) throw UsageError("there is no command to run");
  may_read("a file of --before", words_of_script(before));
  may_read("a file of --load", words_of_script(program.load));
  prints_results_ = false;
  if (const auto file = record::find_program(command.front())) reads("the program", *file);
  for (std::size_t i = 1; i < command.size(); ++i) {
    may_read("the command's argument",
             command[i - 1] == "-c" ? words_of_script(command[i]) : possible_files(command[i]));
  }
  return reads("the command's input", "/dev/stdin");
}

void FileGuard::check() const {
  std::map<FileIdentity, const File*> written;
  const auto refuse_if_written = [&](const File& file) {
    std::optional<FileIdentity> identity = identity_of(file.path);
    if (identity && written.contains(*identity)) {
      const File& output = *written.at(*identity);
      throw UsageError("{} {} is the same file as {} {}, which would be lost. Choose another name",
                       output.what, output.path.string(), file.what, file.path.string());
    }
    return identity;
  };
  for (const File& output : outputs_) {
    if (const auto identity = refuse_if_written(output)) written[*identity] = &output;
  }
  refuse_if_written({"standard error", "/dev/stderr"});
  const File printed{"standard output", "/dev/stdout"};
  if (const auto identity = refuse_if_written(printed); identity && prints_results_)
    written[*identity] = &printed;
  for (const File& input : inputs_) refuse_if_written(input);
  for (const std::filesystem::path& path : certain_outputs_) check_writable(path);
}

}  // namespace gcsim::commands
