// What sweeps have worked out about a trace, kept in a folder beside it: the summary, and each
// exact replay as soon as it ends. That makes later sweeps quick, and resumes an interrupted one.
// The folder is only a cache. Files from another trace or another build of gcsim are removed.
#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>

#include "heap/summary.hpp"
#include "sim/predictor.hpp"

namespace gcsim {

// Of a file's contents.
std::string digest_of(const std::filesystem::path& path);

// Calls may run at the same time, in one process or in several.
class SavedWork {
 public:
  // If `fresh`, it finds nothing, and still saves.
  SavedWork(const std::filesystem::path& trace, const std::string& digest, bool fresh);

  [[nodiscard]] std::optional<Summary> find_summary(const std::string& key) const;
  void save(const std::string& key, const Summary& summary);

  // `key` names all that the outcome depends on, and `prices` all else that the pauses do.
  struct Replay {
    Replayed replayed;
    std::string prices;
  };
  // A trace that is derived from this one, made by `write` unless it is there and whole. Absent if
  // it cannot be saved.
  std::optional<std::filesystem::path> derived_trace(
      const std::string& key, const std::function<void(const std::filesystem::path&)>& write);
  [[nodiscard]] std::optional<Bytes> find_size(const std::string& key) const;
  void save(const std::string& key, Bytes size);
  [[nodiscard]] std::optional<Replay> find_replay(const std::string& key) const;
  void save(const std::string& key, const Replay& replay);

  // Empty unless saving failed, which no sweep has to stop for.
  [[nodiscard]] std::string warning() const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const;
  [[nodiscard]] std::optional<Json> find(const std::string& key) const;
  void put(const std::string& key, const Json& entry);

  std::filesystem::path folder_;
  std::string prefix_;
  bool fresh_;
  std::atomic<bool> failed_ = false;
};

}  // namespace gcsim
