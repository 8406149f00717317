// Hands what a parent's trace held at a fork from the thread that copies it to the child's.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "traces/metadata.hpp"
#include "traces/output_file.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record {

struct ForkPoint {
  TraceHeader header;
  std::optional<FilePart> records;  // none if its window had not opened
  Bytes young;                      // that the parent had allocated
  std::shared_ptr<const std::atomic<Bytes>> young_by_now;
};

class ForkPoints {
 public:
  void post(std::uint32_t child, ForkPoint point) {
    const std::scoped_lock lock(mutex_);
    points_.emplace(child, std::move(point));
    changed_.notify_all();
  }
  // It will post no more.
  void close(const Channel& parent) {
    const std::scoped_lock lock(mutex_);
    closed_.insert(parent.index);
    changed_.notify_all();
  }
  // Absent if the parent's recording stopped before the fork.
  std::optional<ForkPoint> take(const Channel& child, const std::function<bool()>& gives_up) {
    std::unique_lock lock(mutex_);
    const auto is_known = [&] {
      return points_.contains(child.index) || closed_.contains(child.parent);
    };
    while (!changed_.wait_for(lock, std::chrono::seconds(1), is_known) && !gives_up()) {
    }
    auto found = points_.extract(child.index);
    return found ? std::optional(std::move(found.mapped())) : std::nullopt;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::uint32_t, ForkPoint> points_;
  std::set<std::uint32_t> closed_;
};

}  // namespace gcsim::record
