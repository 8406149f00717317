// A predicted run, collection by collection.
#pragma once

#include <vector>

#include "sim/pricer.hpp"
#include "traces/output_file.hpp"

namespace gcsim {

// Few enough points to draw, however long the run. Each is the longest of a run of collections.
class TimelineSketch {
 public:
  void add(const TimedCollection& collection);
  [[nodiscard]] const std::vector<TimedCollection>& points() const { return points_; }

 private:
  static constexpr std::size_t most_points = 2048;

  std::vector<TimedCollection> points_;
  std::uint64_t stride_ = 1;
  std::uint64_t seen_ = 0;
};

// Streams them all, in the Trace Event format that Perfetto opens.
class TimelineFile {
 public:
  explicit TimelineFile(const std::filesystem::path& path);

  void add(const TimedCollection& collection);
  void commit();

 private:
  OutputFile file_;
};

}  // namespace gcsim
