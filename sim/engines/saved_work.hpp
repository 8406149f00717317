// What sweeps have worked out about a trace, kept in a folder beside it: the summary, and each
// exact replay as soon as it ends. That makes later sweeps quick, and resumes an interrupted one.
// The folder is only a cache. Files from another trace or another build of gcsim are removed.
#pragma once

#include <any>
#include <atomic>
#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <filesystem>
#include <functional>
#include <set>
#include <sstream>

#include "sim/engines/lazy.hpp"
#include "traces/output_file.hpp"
#include "traces/warning.hpp"

namespace gcsim {

// Only this build reads what it wrote, so plain data is stored as it lies in memory.
template <class Value>
concept PlainData = std::is_class_v<Value> && std::is_trivially_copyable_v<Value> &&
    std::is_default_constructible_v<Value>;

template <PlainData Plain>
void serialize(cereal::BinaryOutputArchive& archive, Plain& value) {
  archive.saveBinary(&value, sizeof value);
}

template <PlainData Plain>
void serialize(cereal::BinaryInputArchive& archive, Plain& value) {
  archive.loadBinary(&value, sizeof value);
}

// Calls may run at the same time, in one process or in several. A key names all that its value
// depends on.
class SavedWork {
 public:
  // If `fresh`, it finds nothing, and still saves.
  SavedWork(const FilePart& trace, bool fresh);

  // Of the trace's contents.
  [[nodiscard]] const std::string& digest() const { return digest_; }
  // Empty unless saving failed, which no sweep has to stop for.
  [[nodiscard]] Warnings warnings() const;

  template <class Value>
  [[nodiscard]] std::optional<Value> find(const std::string& key) const {
    std::optional<std::string> bytes = read(key);
    if (!bytes) return {};
    std::istringstream stream(std::move(*bytes));
    Value value;
    cereal::BinaryInputArchive{stream}(value);
    return value;
  }

  template <class Value>
  void save(const std::string& key, const Value& value) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(value);
    write(key, stream.view());
  }

  // Found, or else made and saved. All who ask get the same one.
  template <class Value>
  const Value& shared(const std::string& key, const std::function<Value()>& make) {
    return std::any_cast<const Value&>(slot(key).get([&] {
      std::optional<Value> value = find<Value>(key);
      if (!value) save(key, value.emplace(make()));
      return std::any(std::move(*value));
    }));
  }

  // A trace that is derived from this one, made by `make` unless it is there and whole. Absent if
  // it cannot be saved.
  std::optional<std::filesystem::path> derived_trace(
      const std::string& key, const std::function<void(const std::filesystem::path&)>& make);

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const;
  [[nodiscard]] std::optional<std::string> read(const std::string& key) const;
  void write(const std::string& key, std::string_view bytes);
  Lazy<std::any>& slot(const std::string& key);

  std::filesystem::path folder_;
  std::string digest_;
  std::string prefix_;
  std::string member_;  // of a tree
  bool fresh_;
  std::mutex deriving_;
  std::set<std::string> derived_;
  std::atomic<bool> failed_ = false;
  std::mutex mutex_;
  std::map<std::string, Lazy<std::any>> shared_;
};

}  // namespace gcsim
