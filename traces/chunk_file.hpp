// The container of a trace: compressed, checksummed chunks. See docs/trace-format.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "traces/output_file.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace gcsim {

inline constexpr std::uint32_t trace_format_version = 2;
inline constexpr std::uint64_t max_chunk_size = std::uint64_t{1} << 30;

// By its first bytes alone.
bool starts_like_a_trace(const std::filesystem::path& path);

class ChunkWriter {
 public:
  explicit ChunkWriter(const std::filesystem::path& path);

  // Each part gets its own compression statistics; a reader sees them joined.
  void write(std::span<const std::string_view> parts);
  void write(std::string_view text) { write({&text, 1}); }
  // Writes the chunk that a reader can find without reading the others, and commits the file.
  void finish(std::string_view last_chunk);

  [[nodiscard]] std::uint64_t size() const { return file_.size(); }

 private:
  OutputFile file_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> compressor_;
  std::string frame_;
};

// Its errors give the cause, and leave naming the file to the caller.
class ChunkReader {
 public:
  explicit ChunkReader(const std::filesystem::path& path);

  [[nodiscard]] bool at_last_chunk() const { return position_ == last_chunk_; }
  // Both results are valid until the next read.
  std::string_view read_next();
  std::string_view read_last();

  [[nodiscard]] std::uint64_t position() const { return position_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::string_view read_bytes(std::uint64_t offset, std::uint64_t count);
  std::string_view read_chunk(std::uint64_t& offset, std::uint64_t limit);

  std::ifstream file_;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> decompressor_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t last_chunk_ = 0;
  std::string stored_;
  std::string contents_;
};

}  // namespace gcsim
