#include "analysis/readers/clean_lines.hpp"

#include <cerrno>
#include <cstring>

#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

// Drops colour codes and byte order marks, and makes no-break spaces plain.
void make_plain(std::string_view line, std::string& plain) {
  plain.clear();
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
}

// Mail quotes with ">", "|" or "Name>".
std::string_view unquoted(std::string_view line) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  while (!line.empty()) {
    const auto* mark = std::ranges::find_if_not(line, is_letter);
    const bool is_quote = mark != line.end() && *mark == '>';
    if (!is_quote && line.front() != '|' && !is_space(line.front())) break;
    line = {mark + 1, line.end()};
  }
  return line;
}

}  // namespace

CleanLines::CleanLines(const std::filesystem::path& path) {
  file_.open(path, std::ios::binary);
  if (!file_) throw Error("{}", std::strerror(errno));
}

std::optional<std::string_view> CleanLines::next() {
  while (!unread_.empty() || fill()) {
    std::string_view line = unquoted(take_until(unread_, '\r'));
    while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

bool CleanLines::fill() {
  file_.getline(buffer_.get(), max_size + 1);
  if (file_.bad()) throw Error("{}", std::strerror(errno));
  if (file_.gcount() == 0) return false;
  ++number_;
  // The count includes the line feed, if there was one.
  unread_ = {buffer_.get(), static_cast<std::size_t>(file_.gcount()) - file_.good()};
  if (has(unread_, '\0')) {
    throw Error(
        "line {} has a NUL byte: the file is binary, compressed or UTF-16, or was rotated while "
        "being written; it must be UTF-8 text",
        number_);
  }
  if (file_.fail()) throw Error("line {} is longer than {} bytes", number_, max_size);
  if (unread_.starts_with("Content-Transfer-Encoding: quoted-printable")) {
    throw Error("line {}: the mail is encoded as quoted-printable; save it as plain text", number_);
  }
  if (has(unread_, '\x1b') || has(unread_, "\u00a0") || has(unread_, "\ufeff")) {
    make_plain(unread_, plain_);
    unread_ = plain_;
  }
  return true;
}

}  // namespace gcsim::readers
