// gcsim's side of the memory that it shares with its guests, and a thread for each channel in use.
#pragma once

#include <functional>
#include <list>
#include <thread>
#include <vector>

#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record {

// Of one of gcsim's own, as another process can open it.
std::string descriptor_path(int file);

class Channels {
 public:
  explicit Channels(std::uint32_t most);
  Channels(const Channels&) = delete;
  Channels& operator=(const Channels&) = delete;
  ~Channels();

  Session& session() { return *session_; }
  [[nodiscard]] std::string path() const { return descriptor_path(file_); }

  // Those that have opened since the last call. All but their rings stay readable.
  std::vector<Channel*> arrivals();
  // The channel is abandoned once `read` returns. It must not throw.
  void serve(Channel& channel, const std::function<void(Channel&)>& read);
  // Those that are being read, the oldest first.
  std::vector<const Channel*> in_service();
  void wait_for_readers() { readers_.clear(); }

 private:
  struct Reader {
    const Channel* channel;
    std::jthread thread;
  };

  int file_;
  Session* session_ = nullptr;
  std::uint32_t claims_seen_ = 0;
  std::vector<Channel*> unopened_, opened_;
  std::list<Reader> readers_;
};

}  // namespace gcsim::record
