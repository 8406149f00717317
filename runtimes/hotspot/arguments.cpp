#include "runtimes/hotspot/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <regex>
#include <utility>

namespace gcsim::hotspot {
namespace {

// No flag or class name is longer, and the matcher recurses for each character.
constexpr std::size_t longest_safe_word = 256;

bool matches(const std::string& word, const std::regex& pattern) {
  return word.size() <= longest_safe_word && std::regex_match(word, pattern);
}

// Only switches and numbers: a flag such as HeapDumpPath takes free text.
bool is_gc_flag(const std::string& word) {
  static const std::regex flag = [] {
    const std::string name =
        "(?:Z[A-Z][a-z][A-Za-z]*|[A-Za-z0-9]*(?:GC|G1|Shenandoah|Heap|New|Young|Old|Survivor|Tenur|"
        "Pretenure|TLAB|RAM|Metaspace|DirectMemory|Compressed|CompactObject|PreTouch|AdaptiveSize|"
        "SoftRef|LargePages|HugePages|ProcessorCount|StringDedup)[A-Za-z0-9]*)";
    return std::regex(
        fmt::format("-Xm[snx]{1}|-XX:[+-]{0}|-XX:{0}={1}", name, "[0-9.]+[kmgtKMGT]?"));
  }();
  return matches(word, flag);
}

// The launcher's IsWhiteSpaceOption, less those that name the program.
bool takes_next_word(std::string_view option) {
  constexpr std::array options{"-cp",
                               "-classpath",
                               "--class-path",
                               "-p",
                               "--module-path",
                               "--upgrade-module-path",
                               "--add-modules",
                               "--limit-modules",
                               "--enable-native-access",
                               "--add-exports",
                               "--add-opens",
                               "--add-reads",
                               "--patch-module",
                               "--source"};
  return std::ranges::count(options, option) > 0;
}

// Returns the arguments from which on nothing is known to be safe.
std::span<const std::string> split_java_options(std::span<const std::string> words,
                                                SplitCommand& split) {
  static const std::regex class_name(R"((--module=)?[\w$.]+(/[\w$.]+)*)");
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool is_file = word.ends_with(".jar") || word.ends_with(".java");
    if (is_gc_flag(word) || word == "-jar" || word == "-m" || word == "--module") {
      split.safe.push_back(word);
    } else if (word.starts_with('-') && !word.starts_with("--module=")) {
      split.hidden.push_back(word);
      if (takes_next_word(word) && i + 1 < words.size()) split.hidden.push_back(words[++i]);
    } else if (!word.starts_with('@') && (is_file || std::ranges::count(split.safe, "-jar") > 0)) {
      split.safe.push_back(std::filesystem::path(word).filename());
      return words.subspan(i + 1);
    } else if (matches(word, class_name)) {
      split.safe.push_back(word);
      return words.subspan(i + 1);
    } else {
      return words.subspan(i);  // such as an @file, which may itself name the program
    }
  }
  return {};
}

}  // namespace

void reveal_java_arguments(SplitCommand& split) {
  const std::vector<std::string> words = std::exchange(split.hidden, {});
  const bool is_java = split.safe.front() == "java";
  for (const std::string& word : is_java ? split_java_options(words, split) : std::span(words)) {
    // The other tools of a JDK pass on what follows -J.
    const bool is_safe = !is_java && word.starts_with("-J") && is_gc_flag(word.substr(2));
    (is_safe ? split.safe : split.hidden).push_back(word);
  }
}

}  // namespace gcsim::hotspot
