#include "analysis/readers/clean_lines.hpp"

#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

// Drops colour codes and byte order marks, and makes no-break spaces plain.
std::string plain_text(std::string_view line) {
  std::string plain;
  while (!line.empty()) {
    if (skip(line, "\x1b[")) {
      const std::size_t final_letter = line.find_first_not_of("0123456789;?");
      line.remove_prefix(final_letter < line.size() ? final_letter + 1 : line.size());
    } else if (skip(line, "\u00a0")) {
      plain += ' ';
    } else if (!skip(line, "\ufeff")) {
      plain += line.front();
      line.remove_prefix(1);
    }
  }
  return plain;
}

// Mail quotes with ">", "|" or "Name>".
std::string_view unquoted(std::string_view line) {
  while (!line.empty()) {
    const auto* mark = std::ranges::find_if_not(line, is_letter);
    const bool is_quote = mark != line.end() && *mark == '>';
    if (!is_quote && line.front() != '|' && !is_space(line.front())) break;
    line = {mark + 1, line.end()};
  }
  return line;
}

}  // namespace

std::optional<std::string_view> CleanLines::next() {
  while (!unread_.empty() || fill()) {
    const std::size_t end = std::min(unread_.find('\r'), unread_.find('\n'));
    const std::string_view line = trimmed(unquoted(unread_.substr(0, end)));
    unread_.remove_prefix(end < unread_.size() ? end + 1 : unread_.size());
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

bool CleanLines::fill() {
  std::optional<std::string_view> text;
  if (!raw_.empty() || read_line()) {
    text = containers_.unwrap(unquoted(without_codes(take_until(raw_, '\r'))));
  } else {
    text = containers_.take_partial();
  }
  if (!text) return false;
  // JSON hides colour codes until it has been decoded.
  unread_ = text->ends_with('\n') ? without_codes(*text) : *text;
  return true;
}

std::string_view CleanLines::without_codes(std::string_view text) {
  if (!has(text, '\x1b') && !has(text, "\u00a0") && !has(text, "\ufeff")) return text;
  plain_ = plain_text(text);
  return plain_;
}

bool CleanLines::read_line() {
  const std::optional<LineBuffer::Line> line = file_.next();
  if (!line) return false;
  ++number_;
  raw_ = line->text;
  if (has(raw_, '\0')) {
    throw Error(
        "line {} has a NUL byte: the file is binary, compressed or UTF-16, or was rotated while "
        "being written; it must be UTF-8 text",
        number_);
  }
  if (line->cut) throw Error("line {} is longer than {} bytes", number_, max_size);
  if (raw_.starts_with("Content-Transfer-Encoding: quoted-printable")) {
    throw Error("line {}: the mail is encoded as quoted-printable; save it as plain text", number_);
  }
  return true;
}

}  // namespace gcsim::readers
