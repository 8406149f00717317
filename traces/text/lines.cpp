#include "traces/text/lines.hpp"

#include <utility>

#include "traces/error.hpp"

namespace gcsim::text {

LineReader::LineReader(const std::filesystem::path& path) try : file_(path, max_line_size) {
} catch (const Error& error) {
  throw Error("{}: {}", path.string(), error.what());
}

std::optional<std::string_view> LineReader::next() {
  if (held_.empty()) return read();
  replayed_ = std::move(held_.front());
  held_.pop_front();
  ++number_;
  return replayed_;
}

bool LineReader::any_line(const std::function<bool(std::string_view)>& matches) {
  const bool seekable = file_.can_rewind();
  bool found = false;
  while (!found) {
    const std::optional<std::string_view> line = read();
    if (!line) break;
    if (!seekable) held_.emplace_back(*line);
    found = matches(*line);
  }
  if (seekable) file_.rewind();
  number_ = 0;
  return found;
}

std::optional<std::string_view> LineReader::read() {
  const std::optional<LineBuffer::Line> raw = file_.next();
  if (!raw) return std::nullopt;
  ++number_;
  std::string_view line = raw->text;

  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (line.starts_with("\x89GCSIM")) throw Error("this is already a binary gcsim trace");
  if (line.find('\0') != std::string_view::npos) {
    throw Error("the file is binary or UTF-16; a text trace is UTF-8");
  }
  if (line.find('\r') != std::string_view::npos) {
    throw Error("a carriage return is inside the line; end lines with LF or CRLF");
  }
  if (raw->cut) throw Error("the line is longer than {} bytes", max_line_size);
  return line;
}

}  // namespace gcsim::text
