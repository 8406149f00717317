#include "runtimes/hotspot/guest/record/cleaner_threads.hpp"

#include <array>
#include <new>

#include "runtimes/hotspot/guest/vm/tasks.hpp"
#include "traces/record/shared/window.hpp"

namespace gcsim::record::hotspot {
namespace {

// The kernel keeps 15 characters of a name. The first hands work to the others, and is the oldest.
constexpr std::array cleaner_names{"Reference Handl", "Finalizer", "Common-Cleaner", "Cleaner-"};
// A finaliser may never end.
constexpr Nanoseconds longest_wait = 100'000'000;

// Unlike the JVM, the kernel knows of a thread that has been woken and has not yet had a core.
bool is_runnable(pid_t task) {
  return start_of_task_file(task, "stat").find(") R ") != std::string::npos;
}

}  // namespace

void wait_for_cleaners() noexcept {
  const Nanoseconds deadline = wall_time() + longest_wait;
  try {
    std::vector<pid_t> cleaners = own_tasks();
    std::erase_if(cleaners,
                  [](pid_t it) { return it == gettid() || !has_name(it, cleaner_names); });
    while (std::ranges::any_of(cleaners, is_runnable) && wall_time() < deadline) usleep(100);
  } catch (const std::bad_alloc&) {
    return;  // as a plain run would
  }
}

}  // namespace gcsim::record::hotspot
