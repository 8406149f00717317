#include "analysis/report/pictures/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gcsim {
namespace {

TimedCollection longer(const TimedCollection& a, const TimedCollection& b) {
  return std::ranges::max(a, b, {}, &TimedCollection::seconds);
}

}  // namespace

void TimelineSketch::add(const TimedCollection& collection) {
  if (seen_++ % stride_ != 0) {
    points_.back() = longer(points_.back(), collection);
    return;
  }
  if (points_.size() == most_points) {
    for (std::size_t i = 0; i < most_points / 2; ++i)
      points_[i] = longer(points_[2 * i], points_[2 * i + 1]);
    points_.resize(most_points / 2);
    stride_ *= 2;
  }
  points_.push_back(collection);
}

TimelineFile::TimelineFile(const std::filesystem::path& path) : file_(path) {
  file_.write(R"({"displayTimeUnit":"ms","traceEvents":[
{"ph":"M","pid":1,"name":"process_name","args":{"name":"predicted by gcsim"}},
{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"collector"}})");
}

// Each slice ends a little early, because Perfetto drops slices that overlap.
void TimelineFile::add(const TimedCollection& collection) {
  const auto start = static_cast<std::uint64_t>(collection.start * 1e9);
  const auto length = static_cast<std::uint64_t>(std::max(collection.seconds * 1e9 - 2, 0.0));
  file_.write(
      fmt::format(R"(,
{{"ph":"X","pid":1,"tid":1,"name":"{}","ts":{:.3f},"dur":{:.3f}}},
{{"ph":"C","pid":1,"name":"major heap bytes","ts":{:.3f},"args":{{"size":{},"used":{}}}}})",
                  collection_names[ordinal(collection.kind)], static_cast<double>(start) / 1e3,
                  static_cast<double>(length) / 1e3, static_cast<double>(start + length) / 1e3,
                  to_bytes(collection.heap.size).count, to_bytes(collection.heap.used).count));
}

void TimelineFile::commit() {
  file_.write("\n]}\n");
  file_.commit();
}

}  // namespace gcsim
