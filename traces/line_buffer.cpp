#include "traces/line_buffer.hpp"

#include <cerrno>
#include <cstring>

#include "traces/error.hpp"

namespace gcsim {

LineBuffer::LineBuffer(const std::filesystem::path& path, std::size_t limit) : limit_(limit) {
  file_.open(path, std::ios::binary);
  file_.peek();  // a directory opens, and fails only when read
  if (file_.fail()) throw Error("{}", std::strerror(errno));
  file_.clear();
}

std::optional<LineBuffer::Line> LineBuffer::next() {
  file_.getline(buffer_.get(), static_cast<std::streamsize>(limit_ + 1));
  if (file_.bad()) throw Error("{}", std::strerror(errno));
  if (file_.gcount() == 0) return {};
  // The count includes the line feed, if there was one.
  const std::size_t size = static_cast<std::size_t>(file_.gcount()) - file_.good();
  return Line{{buffer_.get(), size}, file_.fail()};
}

void LineBuffer::rewind() {
  file_.clear();
  file_.seekg(0);
}

}  // namespace gcsim
