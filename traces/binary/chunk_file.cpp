#include "traces/binary/chunk_file.hpp"

#include <xxhash.h>
#include <zstd.h>

#include <boost/endian/conversion.hpp>
#include <cerrno>
#include <cstring>

#include "traces/error.hpp"

namespace gcsim {
namespace {

// As in PNG, the high bit and the line ending expose a transfer in text mode.
constexpr std::string_view magic{"\x89GCSIM\r\n", 8};
constexpr std::string_view end_magic{"GCSIMEND", 8};
constexpr std::uint64_t preamble_size = magic.size() + 4;
constexpr std::uint64_t footer_size = 8 + end_magic.size();
constexpr std::uint64_t sizes_size = 4 + 4;
constexpr std::uint64_t checksum_size = 8;
constexpr int compression_level = 2;

template <class Integer>
void store(char* at, Integer n) {
  boost::endian::native_to_little_inplace(n);
  std::memcpy(at, &n, sizeof n);
}

template <class Integer>
std::string little_endian(Integer n) {
  std::string bytes(sizeof n, '\0');
  store(bytes.data(), n);
  return bytes;
}

template <class Integer>
Integer load(std::string_view bytes) {
  Integer n;
  std::memcpy(&n, bytes.data(), sizeof n);
  return boost::endian::little_to_native(n);
}

// Seeding with the offset catches chunks that were dropped, repeated or swapped.
std::uint64_t checksum(std::string_view bytes, std::uint64_t offset) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), offset);
}

}  // namespace

bool starts_like_a_trace(const std::filesystem::path& path) {
  std::error_code unreadable;
  std::string start(magic.size(), '\0');
  return std::filesystem::is_regular_file(path, unreadable) &&
         std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) &&
         start == magic;
}

ChunkWriter::ChunkWriter(const std::optional<std::filesystem::path>& path, std::uint32_t version)
    : file_(path ? OutputFile(*path) : OutputFile()),
      compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel, compression_level);
  file_.write(magic);
  file_.write(little_endian(version));
}

void ChunkWriter::write(std::span<const std::string_view> parts) {
  std::uint64_t size = 0;
  std::uint64_t bound = sizes_size;
  for (const std::string_view part : parts) {
    size += part.size();
    bound += ZSTD_compressBound(part.size());
  }
  if (size > max_chunk_size) throw Error("one epoch takes more than {} bytes", max_chunk_size);

  frame_.resize(bound);
  ZSTD_outBuffer out{frame_.data(), frame_.size(), sizes_size};
  ZSTD_CCtx_setPledgedSrcSize(compressor_.get(), size);
  for (const std::string_view& part : parts) {
    ZSTD_inBuffer in{part.data(), part.size(), 0};
    const auto directive = &part == &parts.back() ? ZSTD_e_end : ZSTD_e_flush;
    const std::size_t left = ZSTD_compressStream2(compressor_.get(), &out, &in, directive);
    if (left != 0) throw Error("compression failed: {}", ZSTD_getErrorName(left));
  }
  frame_.resize(out.pos);
  store(frame_.data(), static_cast<std::uint32_t>(out.pos - sizes_size));
  store(frame_.data() + 4, static_cast<std::uint32_t>(size));
  frame_ += little_endian(checksum(frame_, file_.size()));
  file_.write(frame_);
}

void ChunkWriter::finish(std::string_view last_chunk) {
  const std::uint64_t offset = file_.size();
  write(last_chunk);
  file_.write(little_endian(offset));
  file_.write(end_magic);
  file_.commit();
}

ChunkReader::ChunkReader(FilePart part, bool is_finished)
    : part_(std::move(part)),
      decompressor_(ZSTD_createDCtx(), ZSTD_freeDCtx),
      position_(preamble_size) {
  std::error_code error;
  size_ = part_.size ? *part_.size : std::filesystem::file_size(part_.path, error);
  if (error == std::errc::not_supported) throw Error("not a regular file");
  if (error) throw Error("{}", error.message());
  file_.open(part_.path, std::ios::binary);
  if (!file_) throw Error("{}", std::strerror(errno));

  if (size_ == 0) throw Error("the file is empty");
  if (!magic.starts_with(read_bytes(0, std::min(size_, magic.size())))) {
    throw Error("not a gcsim trace");
  }
  if (size_ < preamble_size + footer_size) throw Error("the trace is truncated");
  version_ = load<std::uint32_t>(read_bytes(magic.size(), 4));
  if (version_ == 0 || version_ > tree_format_version) {
    throw Error("the trace has format version {}, and this gcsim reads versions 1 to {}", version_,
                tree_format_version);
  }
  last_chunk_ = size_;
  if (!is_finished) return;
  const std::string_view footer = read_bytes(size_ - footer_size, footer_size);
  if (!footer.ends_with(end_magic)) throw Error("the trace is truncated: its end mark is missing");
  last_chunk_ = load<std::uint64_t>(footer);
  if (last_chunk_ <= preamble_size || last_chunk_ >= size_ - footer_size) {
    throw Error("the trace's footer is damaged");
  }
}

std::string_view ChunkReader::read_next() { return read_chunk(position_, last_chunk_); }

std::string_view ChunkReader::read_last() {
  std::uint64_t offset = last_chunk_;
  return read_chunk(offset, size_ - footer_size);
}

FilePart ChunkReader::other_chunks() const {
  return {part_.path, part_.offset + preamble_size, last_chunk_ - preamble_size, part_.holder};
}

std::string_view ChunkReader::read_bytes(std::uint64_t offset, std::uint64_t count) {
  stored_.resize(count);
  file_.seekg(static_cast<std::streamoff>(part_.offset + offset));
  if (!file_.read(stored_.data(), static_cast<std::streamsize>(count))) {
    throw Error("cannot read {} bytes at byte {}", count, offset);
  }
  return stored_;
}

std::string_view ChunkReader::read_chunk(std::uint64_t& offset, std::uint64_t limit) {
  const auto damaged = [&](std::string_view cause) {
    return Error("the chunk at byte {} is damaged: {}", offset, cause);
  };
  const std::string_view sizes = read_bytes(offset, sizes_size);
  const std::uint64_t frame_size = load<std::uint32_t>(sizes);
  const std::uint64_t size = load<std::uint32_t>(sizes.substr(4));
  const std::uint64_t covered = sizes_size + frame_size;
  if (offset + covered + checksum_size > limit) throw damaged("it runs past its place in the file");
  if (size > max_chunk_size) throw damaged("it is larger than the format allows");

  const std::string_view chunk = read_bytes(offset, covered + checksum_size);
  if (checksum(chunk.substr(0, covered), offset) != load<std::uint64_t>(chunk.substr(covered))) {
    throw damaged("its checksum does not match");
  }
  contents_.resize(size);
  if (ZSTD_decompressDCtx(decompressor_.get(), contents_.data(), size, chunk.data() + sizes_size,
                          frame_size) != size) {
    throw damaged("it does not decompress");
  }
  offset += chunk.size();
  return contents_;
}

}  // namespace gcsim
