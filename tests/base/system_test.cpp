#include "base/system.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "base/time_left.hpp"

namespace treeatlas::test::system_test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// The limits of a system that has these files.
ControlGroupLimits limits_with(const std::map<std::string, std::string>& files) {
  const fs::path root = fs::path(::testing::TempDir()) / ("groups" + std::to_string(getpid()));
  for (const auto& [name, text] : files) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }
  const ControlGroupLimits limits = control_group_limits(root);
  fs::remove_all(root);
  return limits;
}

TEST(ControlGroups, OfVersionTwoGiveTheLeastLimitOnTheWayDown) {
  const ControlGroupLimits limits = limits_with({{"proc/self/cgroup", "0::/job/step"},
                                                 {"sys/fs/cgroup/cpu.max", "800000 100000"},
                                                 {"sys/fs/cgroup/job/cpu.max", "125000 50000"},
                                                 {"sys/fs/cgroup/job/step/cpu.max", "max 100000"},
                                                 {"sys/fs/cgroup/job/memory.max", "max"},
                                                 {"sys/fs/cgroup/job/step/memory.max", "5000"}});
  EXPECT_EQ(limits.cores, 2.5);
  EXPECT_EQ(limits.bytes, 5000);
}

TEST(ControlGroups, OfVersionOneAreFoundAtTheTopInAContainer) {
  const ControlGroupLimits limits =
      limits_with({{"proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/a\n3:memory:/b"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"},
                   {"sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000"},
                   {"sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000"},
                   {"sys/fs/cgroup/memory/b/memory.limit_in_bytes", "7000"}});
  EXPECT_EQ(limits.cores, 0.5);
  EXPECT_EQ(limits.bytes, 7000);
}

TEST(ControlGroups, WithoutLimitsAllowEverything) {
  const ControlGroupLimits limits =
      limits_with({{"proc/self/cgroup", "1:cpu:/"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}});
  EXPECT_TRUE(std::isinf(limits.cores) && std::isinf(limits.bytes));
  EXPECT_TRUE(std::isinf(limits_with({}).cores));
}

/// The notices of a task of so many steps, each of which takes a second.
std::vector<std::string> notices_of(std::size_t steps) {
  std::vector<std::string> notices;
  std::chrono::steady_clock::time_point now;
  const Context context = announcing_long_waits(
      {.on_notice = [&](const Notice& notice) { notices.push_back(notice.text); }},
      [&] { return now; });
  for (std::size_t step = 0; step <= steps; ++step, now += std::chrono::seconds(1)) {
    context.progress("counting", step, steps);
    context.progress("an inner task", 0, 100);
    context.progress("an inner task", 100, 100);
  }
  return notices;
}

TEST(LongWaits, AreAnnouncedOnceAndShortOnesNever) {
  EXPECT_THAT(notices_of(9), IsEmpty());
  EXPECT_THAT(notices_of(12), ElementsAre("counting: about 10 seconds to go"));
  EXPECT_THAT(notices_of(602), ElementsAre("counting: about 10 minutes to go"));
}

}  // namespace
}  // namespace treeatlas::test::system_test
