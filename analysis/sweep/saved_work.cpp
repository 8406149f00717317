#include "analysis/sweep/saved_work.hpp"

#include <xxhash.h>

#include <cstring>
#include <fstream>

#include "traces/chunk_file.hpp"
#include "traces/json_file.hpp"

namespace gcsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".saved";

// Only this build reads what it wrote, so plain data is stored as it lies in memory.
template <class Plain>
Json pack(const Plain* values, std::size_t count = 1) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  const auto* bytes = reinterpret_cast<const char*>(values);
  return std::string(bytes, count * sizeof(Plain));
}

template <class Plain>
Json pack(const std::vector<Plain>& values) {
  return pack(values.data(), values.size());
}

template <class Plain>
void unpack(const Json& packed, Plain* values, std::size_t count = 1) {
  packed.get_ref<const std::string&>().copy(reinterpret_cast<char*>(values), count * sizeof(Plain));
}

template <class Plain>
void unpack(const Json& packed, std::vector<Plain>& values) {
  values.resize(packed.get_ref<const std::string&>().size() / sizeof(Plain));
  unpack(packed, values.data(), values.size());
}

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

}  // namespace

std::string digest_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(1 << 20, '\0');
  std::uint64_t digest = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    digest = XXH3_64bits_withSeed(block.data(), file.gcount(), digest);
  }
  return fmt::format("{:016x}", digest);
}

SavedWork::SavedWork(const fs::path& trace, const std::string& digest, bool fresh)
    : folder_(trace.string() + ".gcsim"),
      prefix_(digest_of_text(digest + digest_of("/proc/self/exe"))),
      fresh_(fresh) {
  std::error_code ignored;  // saving reports it
  fs::create_directory(folder_, ignored);
  for (const auto& entry : fs::directory_iterator(folder_, ignored)) {
    const fs::path& file = entry.path();
    if (file.extension() == extension && !file.filename().string().starts_with(prefix_))
      fs::remove(file, ignored);
  }
}

std::optional<Summary> SavedWork::find_summary(const std::string& key) const {
  const std::optional<Json> entry = find(key);
  if (!entry) return {};
  Summary summary;
  unpack(entry->at("length"), &summary.length);
  unpack(entry->at("column"), &summary.column);
  unpack(entry->at("curves"), summary.curves);
  unpack(entry->at("live"), summary.live);
  unpack(entry->at("moments"), summary.moments);
  unpack(entry->at("per_word"), &summary.per_word);
  entry->at("names").get_to(summary.names);
  return summary;
}

void SavedWork::save(const std::string& key, const Summary& summary) {
  put(key, {{"length", pack(&summary.length)},
            {"column", pack(&summary.column)},
            {"curves", pack(summary.curves)},
            {"live", pack(summary.live)},
            {"moments", pack(summary.moments)},
            {"per_word", pack(&summary.per_word)},
            {"names", summary.names}});
}

std::optional<fs::path> SavedWork::derived_trace(
    const std::string& key, const std::function<void(const fs::path&)>& write) {
  try {
    if (fresh_ || !is_whole(path_of(key))) write(path_of(key));
    return path_of(key);
  } catch (const OutputError&) {
    failed_ = true;
    return {};
  }
}

std::optional<Bytes> SavedWork::find_size(const std::string& key) const {
  const std::optional<Json> entry = find(key);
  return entry ? Bytes{entry->get<std::uint64_t>()} : std::optional<Bytes>();
}

void SavedWork::save(const std::string& key, Bytes size) { put(key, size.count); }

std::optional<SavedWork::Replay> SavedWork::find_replay(const std::string& key) const {
  const std::optional<Json> entry = find(key);
  if (!entry) return {};
  Replay replay;
  Outcome& outcome = replay.replayed.outcome;
  unpack(entry->at("statistics"), &outcome.statistics);
  unpack(entry->at("accounts"), &outcome.accounts);
  unpack(entry->at("pauses"), &replay.replayed.pauses);
  entry->at("settings").get_to(outcome.settings);
  entry->at("set_by_program").get_to(outcome.set_by_program);
  entry->at("prices").get_to(replay.prices);
  return replay;
}

void SavedWork::save(const std::string& key, const Replay& replay) {
  const Outcome& outcome = replay.replayed.outcome;
  put(key, {{"statistics", pack(&outcome.statistics)},
            {"accounts", pack(&outcome.accounts)},
            {"pauses", pack(&replay.replayed.pauses)},
            {"settings", outcome.settings},
            {"set_by_program", outcome.set_by_program},
            {"prices", replay.prices}});
}

std::string SavedWork::warning() const {
  if (!failed_) return "";
  return fmt::format("cannot save in {}, so the next sweep will start from nothing",
                     folder_.string());
}

fs::path SavedWork::path_of(const std::string& key) const {
  return folder_ / fmt::format("{}-{}{}", prefix_, digest_of_text(key), extension);
}

// A file that is missing or damaged is worked out again.
std::optional<Json> SavedWork::find(const std::string& key) const {
  if (fresh_) return {};
  try {
    ChunkReader file(path_of(key));
    if (file.read_next() != key) return {};
    return Json::from_msgpack(file.read_last());
  } catch (const std::exception&) {
    return {};
  }
}

void SavedWork::put(const std::string& key, const Json& entry) {
  std::string bytes;
  Json::to_msgpack(entry, bytes);
  try {
    ChunkWriter file(path_of(key));
    file.write(key);
    file.finish(bytes);
  } catch (const Error&) {
    failed_ = true;
  }
}

}  // namespace gcsim
