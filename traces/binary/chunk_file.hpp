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

// The later one is only for a file that holds the traces of several processes.
inline constexpr std::uint32_t trace_format_version = 2, tree_format_version = 3;
inline constexpr std::uint64_t max_chunk_size = std::uint64_t{1} << 30;

// By its first bytes alone.
bool starts_like_a_trace(const std::filesystem::path& path);

class ChunkWriter {
 public:
  // Without a path, the file has no name.
  explicit ChunkWriter(const std::optional<std::filesystem::path>& path,
                       std::uint32_t version = trace_format_version);

  // Each part gets its own compression statistics; a reader sees them joined.
  void write(std::span<const std::string_view> parts);
  void write(std::string_view text) { write({&text, 1}); }
  // Writes the chunk that a reader can find without reading the others, and commits the file.
  void finish(std::string_view last_chunk);

  [[nodiscard]] std::uint64_t size() const { return file_.size(); }
  OutputFile& file() { return file_; }

 private:
  OutputFile file_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> compressor_;
  std::string frame_;
};

// Its errors give the cause, and leave naming the file to the caller.
class ChunkReader {
 public:
  // A file that is not finished has no last chunk yet.
  explicit ChunkReader(FilePart part, bool is_finished = true);

  [[nodiscard]] std::uint32_t version() const { return version_; }
  [[nodiscard]] bool at_last_chunk() const { return position_ == last_chunk_; }
  // Both results are valid until the next read.
  std::string_view read_next();
  std::string_view read_last();

  // Those before the last.
  [[nodiscard]] FilePart other_chunks() const;
  [[nodiscard]] std::uint64_t position() const { return position_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::string_view read_bytes(std::uint64_t offset, std::uint64_t count);
  std::string_view read_chunk(std::uint64_t& offset, std::uint64_t limit);

  FilePart part_;
  std::ifstream file_;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> decompressor_;
  std::uint32_t version_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t last_chunk_ = 0;
  std::string stored_;
  std::string contents_;
};

}  // namespace gcsim
