#include "cli/file_guard.hpp"

#include <wordexp.h>

#include <boost/algorithm/string.hpp>
#include <map>
#include <regex>
#include <set>

#include "cli/command.hpp"
#include "traces/file_identity.hpp"
#include "traces/record/diagnose.hpp"

namespace gcsim::cli {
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

void FileGuard::add(const Option& option) {
  if (option.role == Role::other) return;
  const auto* one = std::get_if<std::string*>(&option.value);
  const std::vector<std::string> values =
      one != nullptr ? std::vector{**one} : *std::get<std::vector<std::string>*>(option.value);
  if (option.role == Role::command) return runs(values);
  const std::string name = option.names.substr(0, option.names.find(','));
  for (const std::string& path : values) {
    if (option.role == Role::script) {
      may_read("a file of " + name, words_of_script(path));
    } else if (option.role == Role::output) {
      writes(name, path);
    } else {
      reads(name.starts_with('-') ? name : "the input", path == "-" ? "/dev/stdin" : path);
    }
  }
}

void FileGuard::reads(std::string what, std::filesystem::path path) {
  inputs_.push_back({std::move(what), std::move(path)});
}

void FileGuard::writes(std::string what, std::filesystem::path path) {
  if (!names_a_stream(path)) outputs_.push_back({std::move(what), std::move(path)});
}

void FileGuard::may_read(const std::string& what, const std::set<std::string>& words) {
  for (const std::string& file : words) {
    reads(what, file);
    // As in `env PROGRAM`.
    if (const auto program = record::find_program(file)) reads("the program", *program);
  }
}

void FileGuard::runs(const std::vector<std::string>& command) {
  if (command.empty()) return;
  prints_results_ = false;
  if (const auto program = record::find_program(command.front())) reads("the program", *program);
  for (std::size_t i = 1; i < command.size(); ++i) {
    may_read("the command's argument",
             command[i - 1] == "-c" ? words_of_script(command[i]) : possible_files(command[i]));
  }
  reads("the command's input", "/dev/stdin");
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
}

}  // namespace gcsim::cli
