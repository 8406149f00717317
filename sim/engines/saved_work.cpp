#include "sim/engines/saved_work.hpp"

#include <dlfcn.h>
#include <link.h>
#include <xxhash.h>

#include <fstream>

#include "traces/chunk_file.hpp"
#include "traces/error.hpp"
#include "traces/warnings.hpp"

namespace gcsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".saved";

bool is_whole(const fs::path& path) {
  try {
    ChunkReader file(path);
    while (!file.at_last_chunk()) file.read_next();
    return !file.read_last().empty();
  } catch (const Error&) {
    return false;
  }
}

std::string digest_of_text(std::string_view text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string digest_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(1 << 20, '\0');
  std::uint64_t digest = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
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
  if (object == nullptr) return digest_of("/proc/self/exe");  // statically linked
  return digest_of(*object->l_name == '\0' ? "/proc/self/exe" : object->l_name) +
         digest_of_text({static_cast<const char*>(place.dli_fbase), 4096});
}

}  // namespace

SavedWork::SavedWork(const fs::path& trace, bool fresh)
    : folder_(trace.string() + ".gcsim"),
      digest_(digest_of(trace)),
      prefix_(digest_of_text(digest_ + digest_of_build())),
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
  return folder_ / fmt::format("{}-{}{}", prefix_, digest_of_text(key), extension);
}

// A file that is missing or damaged is worked out again.
std::optional<std::string> SavedWork::read(const std::string& key) const {
  if (fresh_) return {};
  try {
    ChunkReader file(path_of(key));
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
