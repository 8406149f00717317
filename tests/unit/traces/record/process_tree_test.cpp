#include "traces/record/process_tree.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <csignal>

#include "traces/record/shared/process_table.hpp"

namespace gcsim::record {
namespace {

pid_t await_child(int change) {
  siginfo_t child{};
  waitid(P_ALL, 0, &child, change | WNOWAIT);
  return child.si_pid;
}

// The command stops its keeper, so that requests are still unread when the keeper ends.
TEST(ProcessTree, KeepsTheStatusOfACommandThatEndsAsItsTurnDoes) {
  ProcessTree tree({{"sh", "-c", "sleep 0.1; kill -STOP $PPID; exit 7"}});
  const pid_t keeper = await_child(WSTOPPED);
  while (!executable_of(tree.command()).empty()) std::this_thread::yield();
  tree.hold([] {});
  tree.hold([&] {
    kill(keeper, SIGCONT);
    await_child(WEXITED);
  });
  EXPECT_EQ(tree.status(std::chrono::minutes(1)), W_EXITCODE(7, 0));
}

}  // namespace
}  // namespace gcsim::record
