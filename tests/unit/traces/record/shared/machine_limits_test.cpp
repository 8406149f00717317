#include "traces/record/shared/machine_limits.hpp"

#include <gtest/gtest.h>

#include "tests/unit/support/scratch.hpp"

namespace gcsim {
namespace {

// Memory and processors, in a tree that has these files.
std::pair<double, double> limits_among(
    std::initializer_list<std::pair<std::string, std::string>> files) {
  const Scratch root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }
  const GroupLimits limits = control_group_limits(root.path());
  return {limits.memory_bytes, limits.processors};
}

TEST(ControlGroups, TheLeastLimitOnTheWayUpHolds) {
  std::string mounts;
  while (mounts.size() < 20'000) mounts += "21 1 8:1 / /mnt rw - ext4 /dev/sda1 rw\n";
  mounts += "30 21 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate";
  EXPECT_EQ(limits_among({{"proc/self/cgroup", "0::/slice/job:1/step"},
                          {"proc/self/mountinfo", mounts},
                          {"sys/fs/cgroup/other/memory.max", "1000"},
                          {"sys/fs/cgroup/slice/memory.max", "3000"},
                          {"sys/fs/cgroup/slice/cpu.max", "max 100000"},
                          {"sys/fs/cgroup/slice/job:1/memory.max", "5000"},
                          {"sys/fs/cgroup/slice/job:1/cpu.max", "400000 100000"},
                          {"sys/fs/cgroup/slice/job:1/step/memory.max", "max"},
                          {"sys/fs/cgroup/slice/job:1/step/cpu.max", "75000 50000"}}),
            std::pair(3000.0, 1.5));
}

TEST(ControlGroups, InVersionOneEachControllerHasItsOwnGroup) {
  EXPECT_EQ(limits_among({{"proc/self/cgroup", "4:memory:/a/b\n2:cpu,cpuacct:/c\n0::/"},
                          {"proc/self/mountinfo",
                           "31 30 0:27 / /my\\040groups/cpu rw - cgroup none rw,cpu,cpuacct\n"
                           "32 30 0:28 / /my\\040groups/memory rw - cgroup none rw,memory"},
                          {"my groups/memory/memory.limit_in_bytes", "9223372036854771712"},
                          {"my groups/memory/a/memory.limit_in_bytes", "4096"},
                          {"my groups/memory/c/memory.limit_in_bytes", "1024"},
                          {"my groups/cpu/cpu.cfs_quota_us", "-1"},
                          {"my groups/cpu/cpu.cfs_period_us", "100000"},
                          {"my groups/cpu/c/cpu.cfs_quota_us", "200000"},
                          {"my groups/cpu/c/cpu.cfs_period_us", "100000"}}),
            std::pair(4096.0, 2.0));
}

TEST(ControlGroups, AContainerMayMountOnlyItsOwnPart) {
  EXPECT_EQ(limits_among({{"proc/self/cgroup", "0::/docker/abc/app"},
                          {"proc/self/mountinfo",
                           "30 21 0:26 /docker/ab /other ro - cgroup2 cgroup rw\n"
                           "31 21 0:26 /docker/abc /sys/fs/cgroup ro - cgroup2 cgroup rw"},
                          {"other/memory.max", "1000"},
                          {"sys/fs/cgroup/memory.max", "8000"},
                          {"sys/fs/cgroup/app/cpu.max", "50000 100000"}}),
            std::pair(8000.0, 0.5));
}

TEST(ControlGroups, MissingOrStrangeFilesSetNoLimit) {
  const std::pair unlimited(HUGE_VAL, HUGE_VAL);
  EXPECT_EQ(limits_among({}), unlimited);
  EXPECT_EQ(limits_among({{"proc/self/cgroup", "\nwords\n:\n0::/"},
                          {"proc/self/mountinfo", "1 2\n30 21 0:26 / /a\\ rw - cgroup2 none rw"}}),
            unlimited);
}

}  // namespace
}  // namespace gcsim
