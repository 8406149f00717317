#include "sim/engines/saved_work.hpp"

#include <dlfcn.h>
#include <link.h>
#include <xxhash.h>

#include <fstream>

#include "traces/binary/chunk_file.hpp"
#include "traces/error.hpp"
#include "traces/warnings.hpp"

namespace gcsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".saved";

bool is_whole(const fs::path& path) {
  try {
    ChunkReader file({path});
    while (!file.at_last_chunk()) file.read_next();
    return !file.read_last().empty();
  } catch (const Error&) {
    return false;
  }
}

std::string digest_of_text(std::string_view text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string digest_of(const FilePart& part) {
  std::ifstream file(part.path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(part.offset));
  std::string block(1 << 20, '\0');
  std::uint64_t digest = 0;
  for (std::uint64_t left = part.size.value_or(UINT64_MAX);
       file.read(block.data(), static_cast<std::streamsize>(std::min(left, block.size())))
           .gcount() > 0;
       left -= file.gcount()) {
    digest = XXH3_64bits_withSeed(block.data(), file.gcount(), digest);
  }
  return fmt::format("{:016x}", digest);
}

// Of the executable or library that holds this code. An upgrade may replace the file while it runs,
// so the loaded copy's first page counts too, which has the linker's id of the build.
std::string digest_of_build() {
  Dl_info place{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&digest_of_build), &place, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  if (object == nullptr) return digest_of({"/proc/self/exe"});  // statically linked
  return digest_of({*object->l_name == '\0' ? "/proc/self/exe" : object->l_name}) +
         digest_of_text({static_cast<const char*>(place.dli_fbase), 4096});
}

// The members of a tree share a folder, and must not take each other's files for stale ones.
std::string prefix_for(const FilePart& trace, const std::string& digest) {
  static const std::string build = digest_of_build();
  if (trace.offset == 0) return digest_of_text(digest + build);
  return digest_of_text(std::string(ChunkReader({trace.path}).read_last()) + build);
}

}  // namespace

SavedWork::SavedWork(const FilePart& trace, bool fresh)
    : folder_(trace.path.string() + ".gcsim"),
      digest_(digest_of(trace)),
      prefix_(prefix_for(trace, digest_)),
      member_(trace.offset == 0 ? "" : digest_),
      fresh_(fresh) {
  std::error_code ignored;  // saving reports it
  fs::create_directory(folder_, ignored);
  for (const auto& entry : fs::directory_iterator(folder_, ignored)) {
    const fs::path& file = entry.path();
    if (file.extension() == extension && !file.filename().string().starts_with(prefix_))
      fs::remove(file, ignored);
  }
}

std::optional<fs::path> SavedWork::derived_trace(const std::string& key,
                                                 const std::function<void(const fs::path&)>& make) {
  try {
    // Several models may want the same one.
    const std::scoped_lock lock(deriving_);
    if (!derived_.contains(key) && (fresh_ || !is_whole(path_of(key)))) make(path_of(key));
    derived_.insert(key);
    return path_of(key);
  } catch (const OutputError&) {
    failed_ = true;
    return {};
  }
}

Warnings SavedWork::warnings() const {
  if (!failed_) return {};
  return {warning::cannot_save(folder_.string())};
}

fs::path SavedWork::path_of(const std::string& key) const {
  return folder_ / fmt::format("{}-{}{}", prefix_, digest_of_text(member_ + key), extension);
}

// A file that is missing or damaged is worked out again.
std::optional<std::string> SavedWork::read(const std::string& key) const {
  if (fresh_) return {};
  try {
    ChunkReader file({path_of(key)});
    if (file.read_next() != key) return {};
    return std::string(file.read_last());
  } catch (const std::exception&) {
    return {};
  }
}

void SavedWork::write(const std::string& key, std::string_view bytes) {
  try {
    ChunkWriter file(path_of(key));
    file.write(key);
    file.finish(bytes);
  } catch (const Error&) {
    failed_ = true;
  }
}

Lazy<std::any>& SavedWork::slot(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  return shared_[key];
}

}  // namespace gcsim
