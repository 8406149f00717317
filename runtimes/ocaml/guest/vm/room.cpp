#include "runtimes/ocaml/guest/vm/room.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

namespace gcsim::record::ocaml {
namespace {

struct Limit {
  int resource;
  const char* use;  // its line in /proc/PID/status
  std::atomic<std::uint64_t> first_room = 0;

  [[nodiscard]] rlim_t bytes() const {
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
  }
};
constinit std::array<Limit, 2> memory_limits{{{RLIMIT_AS, "VmSize"}, {RLIMIT_DATA, "VmData"}}};

Hook on_shortage = nullptr;

// Each of these takes at most five arguments, and returns null if it fails.
template <int Copy>
void* with_second_try(Value a, Value b, Value c, Value d, Value e) {
  if (void* got = original<&with_second_try<Copy>>(a, b, c, d, e)) return got;
  on_shortage();
  return original<&with_second_try<Copy>>(a, b, c, d, e);
}

}  // namespace

bool memory_is_limited() {
  return std::ranges::any_of(memory_limits,
                             [](const Limit& it) { return it.bytes() != RLIM_INFINITY; });
}

bool has_room_for(Bytes more) {
  return std::ranges::all_of(memory_limits, [&](Limit& it) {
    const rlim_t limit = it.bytes();
    if (limit == RLIM_INFINITY) return true;
    const std::uint64_t room = limit - std::min(limit, status_size(getpid(), it.use).count);
    if (it.first_room == 0) it.first_room = room;
    return room >= more.count + it.first_room / 4;
  });
}

Bytes size_of_thread_stack() {
  pthread_attr_t defaults;
  std::size_t size = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &size);
  pthread_attr_destroy(&defaults);
  return Bytes{size};
}

void watch_shortages(Hook make_room) {
  if (!memory_is_limited()) return;
  on_shortage = make_room;
  if (find_symbol("caml_alloc_for_heap") != nullptr) {  // OCaml 4's major heap, and its minor one
    wrap<&with_second_try<0>>("caml_alloc_for_heap");
    wrap<&with_second_try<1>>("caml_stat_alloc_aligned_noexc");
  } else {
    wrap_if_present<&with_second_try<0>>("caml_mem_map");
    // Not caml_try_realloc_stack, which follows the frame pointers of its callers.
    wrap_if_present<&with_second_try<1>>("caml_alloc_stack_noexc");
  }
}

void unmap_ring(Channel& channel) {
  static bool is_mapped = true;  // a second time, the addresses might be the program's
  if (!std::exchange(is_mapped, false)) return;
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  const auto start = reinterpret_cast<std::uintptr_t>(channel.ring.data());
  munmap(reinterpret_cast<void*>((start + page - 1) / page * page), Channel::ring_size - page);
}

}  // namespace gcsim::record::ocaml
