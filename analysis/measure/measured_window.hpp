// Cuts a window out of a measured run. It goes from the first collection after its opening to the
// first after its close, so that it holds whole rounds of allocation and collection.
#pragma once

#include <memory>
#include <optional>

#include "sim/result.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim {

// Without a window, the whole run is inside.
class MeasuredWindow {
 public:
  MeasuredWindow(const record::WindowTimes& times, const record::Farewell& farewell);

  [[nodiscard]] bool is_open() const { return !times_.wanted || (start_ && !is_closed_); }
  [[nodiscard]] bool is_closed() const { return is_closed_; }
  // No collection has come to close it.
  [[nodiscard]] bool is_overdue() const;

  // Returns it as counted from the opening, if it lies inside.
  std::optional<record::Sample> add(const record::Sample& sample);

  // What the guest has told, for the window alone. Null if that is empty.
  [[nodiscard]] std::unique_ptr<record::Farewell> cut() const;
  [[nodiscard]] Result::Window extent() const;

 private:
  const record::WindowTimes& times_;
  const record::Farewell& farewell_;
  std::optional<record::Sample> start_;
  record::Sample last_{};
  std::vector<record::Sample> domains_at_start_, phases_at_start_;
  bool is_closed_ = false;
};

}  // namespace gcsim
