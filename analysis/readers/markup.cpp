#include "analysis/readers/markup.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

#include "analysis/readers/words.hpp"

namespace gcsim::readers {
namespace {

using Rendering = std::pair<std::string_view, std::string_view>;

// Only known tags go, because the symbols of C++ and Rust have angle brackets too.
constexpr Rendering html_tags[] = {
    {"br", "\n"},         {"p", "\n"},    {"pre", "\n"},   {"div", "\n"},
    {"li", "\n"},         {"tr", "\n"},   {"table", "\n"}, {"tbody", "\n"},
    {"blockquote", "\n"}, {"html", "\n"}, {"body", "\n"},  {"td", " "},
    {"th", " "},          {"code", ""},   {"span", ""},    {"font", ""},
    {"tt", ""},           {"a", ""},      {"b", ""},       {"i", ""},
    {"em", ""},           {"strong", ""}, {"wbr", ""}};
constexpr Rendering html_entities[] = {
    {"&nbsp;", " "},  {"&#160;", " "}, {"&#xa0;", " "}, {"&#xA0;", " "}, {"&#32;", " "},
    {"&#9;", " "},    {"&#10;", "\n"}, {"&#xA;", "\n"}, {"&#13;", "\n"}, {"&#xD;", "\n"},
    {"&lt;", "<"},    {"&gt;", ">"},   {"&amp;", "&"},  {"&#39;", "'"},  {"&#x27;", "'"},
    {"&quot;", "\""}, {"&#34;", "\""}};

// These two append what the start of `text` stands for, if it is markup, and skip it.
bool render_tag(std::string_view& text, std::string& shown) {
  std::string_view rest = text;
  if (!skip(rest, "<")) return false;
  skip(rest, "/");
  const std::size_t end = rest.find_first_of("<>");
  if (end == std::string_view::npos || rest[end] != '>') return false;
  const std::string_view name = rest.substr(0, rest.find_first_of(" />"));
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  for (const auto& [tag, rendered] : html_tags) {
    if (!std::ranges::equal(name, tag, {}, lower)) continue;
    shown += rendered;
    text = rest.substr(end + 1);
    return true;
  }
  return false;
}

bool render_entity(std::string_view& text, std::string& shown) {
  if (!text.starts_with('&')) return false;
  for (const auto& [entity, rendered] : html_entities) {
    if (!skip(text, entity)) continue;
    shown += rendered;
    return true;
  }
  return false;
}

class WithoutMarkup final : public Reader {
 public:
  explicit WithoutMarkup(std::unique_ptr<Reader> reader) : reader_(std::move(reader)) {}

  void read(std::string_view line) override {
    if (!has(line, '<') && !has(line, '&')) return reader_->read(line);
    shown_.clear();
    while (!line.empty()) {
      if (render_tag(line, shown_) || render_entity(line, shown_)) continue;
      shown_ += line.front();
      line.remove_prefix(1);
    }
    for (std::string_view rest = shown_; !rest.empty();) read_trimmed(take_until(rest, '\n'));
  }

  [[nodiscard]] bool recognised() const override { return reader_->recognised(); }
  Reading finish() override { return reader_->finish(); }

 private:
  // A mail archive shows its quoting as &gt;.
  void read_trimmed(std::string_view line) {
    while (!line.empty() && (is_space(line.front()) || line.front() == '>')) line.remove_prefix(1);
    while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
    if (!line.empty()) reader_->read(line);
  }

  std::unique_ptr<Reader> reader_;
  std::string shown_;
};

}  // namespace

std::unique_ptr<Reader> without_markup(std::unique_ptr<Reader> reader) {
  return std::make_unique<WithoutMarkup>(std::move(reader));
}

}  // namespace gcsim::readers
