#include "traces/record/channels.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>

#include "traces/error.hpp"

namespace gcsim::record {
namespace {

constexpr std::size_t head_size = aligned_for_mapping(sizeof(Channel) - Channel::ring_size);

template <class Part>
Part* map_part(int file, std::size_t offset) {
  void* part = mmap(nullptr, sizeof(Part), PROT_READ | PROT_WRITE, MAP_SHARED, file,
                    static_cast<off_t>(offset));
  return part == MAP_FAILED ? nullptr : static_cast<Part*>(part);
}

// The file is sparse, but `ulimit -f` is of its length.
std::uint32_t channels_that_fit(std::uint32_t most) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  while (most > 1 && channel_offset(most) > limit.rlim_cur) most /= 2;
  return most;
}

void free_ring(Channel& channel) {
  char* ring = reinterpret_cast<char*>(&channel) + head_size;
  madvise(ring, sizeof channel - head_size, MADV_REMOVE);
  munmap(ring, sizeof channel - head_size);
}

}  // namespace

std::string descriptor_path(int file) { return fmt::format("/proc/{}/fd/{}", getpid(), file); }

Channels::Channels(std::uint32_t most) : file_(memfd_create("gcsim", MFD_CLOEXEC)) {
  most = channels_that_fit(most);
  if (file_ < 0 || ftruncate(file_, static_cast<off_t>(channel_offset(most))) != 0 ||
      (session_ = map_part<Session>(file_, 0)) == nullptr)
    throw Error("cannot create shared memory: {}", std::strerror(errno));
  session_->channels = most;
  session_->arrival.install();
  session_->host.hold();
}

Channels::~Channels() {
  readers_.clear();
  session_->host.release();
  for (Channel* it : unopened_) munmap(it, sizeof *it);
  for (Channel* it : opened_) munmap(it, head_size);
  munmap(session_, sizeof *session_);
  close(file_);
}

// One that cannot be mapped yet waits until another's ring has been freed.
std::vector<Channel*> Channels::arrivals() {
  for (; claims_seen_ < std::min(session_->claims.load(), session_->channels); ++claims_seen_) {
    auto* channel = map_part<Channel>(file_, channel_offset(claims_seen_));
    if (channel == nullptr) break;
    unopened_.push_back(channel);
  }
  std::vector<Channel*> fresh;
  std::erase_if(unopened_, [&](Channel* it) {
    if (!it->open) return false;
    fresh.push_back(it);
    return true;
  });
  opened_.insert(opened_.end(), fresh.begin(), fresh.end());
  return fresh;
}

void Channels::serve(Channel& channel, const std::function<void(Channel&)>& read) {
  const auto abandon = [&channel] {
    free_ring(channel);
    channel.abandoned = true;
  };
  try {
    readers_.push_back({&channel, std::jthread([&channel, &read, abandon] {
                          read(channel);
                          abandon();
                        })});
  } catch (const std::system_error&) {
    abandon();  // there are too many threads
  }
}

std::vector<const Channel*> Channels::in_service() {
  readers_.remove_if([](const Reader& it) { return it.channel->abandoned.load(); });
  std::vector<const Channel*> all;
  all.reserve(readers_.size());
  for (const Reader& it : readers_) all.push_back(it.channel);
  return all;
}

}  // namespace gcsim::record
