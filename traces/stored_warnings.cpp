#include "traces/stored_warnings.hpp"

#include "traces/dialect.hpp"
#include "traces/json_file.hpp"
#include "traces/warnings.hpp"

namespace gcsim {
namespace {

// When a text that files hold is reworded, its released form goes first in this list.
#define GCSIM_WARNING(code, ...) warning::code,
constexpr std::array known_warnings{
#include "traces/warnings.def"
};
#undef GCSIM_WARNING

// What stands for each {} of the pattern, if the text fits it.
std::optional<std::vector<std::string>> arguments_in(std::string_view text,
                                                     std::string_view pattern) {
  std::vector<std::string> arguments;
  for (bool is_first = true;; is_first = false) {
    const std::size_t gap = pattern.find("{}");
    const bool is_last = gap == std::string_view::npos;
    const std::string_view words = pattern.substr(0, gap);
    const std::size_t at = is_last ? text.rfind(words) : text.find(words);
    if (at == std::string_view::npos || (is_first && at != 0) ||
        (is_last && !text.ends_with(words)))
      return {};
    if (!is_first) arguments.emplace_back(text.substr(0, at));
    if (is_last) return arguments;
    text.remove_prefix(at + words.size());
    pattern.remove_prefix(gap + 2);
  }
}

}  // namespace

Warning warning_with_text(const std::string& text) {
  constexpr std::size_t telling = 12;  // fewer letters would fit any text
  std::vector<WarningKind> kinds(known_warnings.begin(), known_warnings.end());
  for (const Dialect* dialect : known_dialects())
    std::ranges::copy(dialect->stored_warnings(), std::back_inserter(kinds));
  for (const WarningKind& kind : kinds) {
    if (auto arguments = arguments_in(text, kind.pattern);
        arguments && kind.pattern.size() >= telling)
      return {std::string(kind.code), std::move(*arguments), text};
  }
  return warning::other(text);
}

void put_warnings(Json& out, const Warnings& warnings) {
  Json texts = Json::array(), codes = texts, arguments = texts;
  for (const Warning& it : warnings) {
    texts.push_back(it.text);
    codes.push_back(it.code);
    arguments.push_back(it.arguments);
  }
  out.update({{"warnings", texts}, {"warning_codes", codes}, {"warning_arguments", arguments}});
}

Warnings get_warnings(const Json& in) {
  Warnings warnings;
  for (const Json& text : in.value("warnings", Json::array())) {
    const std::size_t i = warnings.size();
    warnings.push_back(
        in.contains("warning_codes")
            ? Warning{in["warning_codes"].at(i), in.at("warning_arguments").at(i), text}
            : warning_with_text(text));
  }
  return warnings;
}

bool tells_of_unseen_end(const Warnings& warnings) {
  const Warning* it = warning::incomplete_trace.in(warnings);
  return it != nullptr && it->text.ends_with("the program was killed, or left by exec or _exit");
}

}  // namespace gcsim
