// A value that is worked out by the first thread to need it, while any others wait.
#pragma once

#include <mutex>
#include <optional>

namespace gcsim {

template <class Value>
class Lazy {
 public:
  template <class Make>
  const Value& get(Make make) {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.emplace(make());
    return *value_;
  }

 private:
  std::mutex mutex_;
  std::optional<Value> value_;
};

}  // namespace gcsim
