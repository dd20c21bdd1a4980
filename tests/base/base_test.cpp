#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <thread>

#include "support/trees.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::test::base_test {
namespace {

TEST(ParallelFor, RunsEveryIndexOnceAndCallsBackOnTheCallingThread) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> strayed = false;
  std::size_t last_done = 0;
  Context context;
  context.on_progress = [&](std::string_view, std::size_t done, std::size_t) {
    if (std::this_thread::get_id() != caller) strayed = true;
    last_done = done;
  };
  std::vector<int> visits(5000);
  parallel_for(context, visits.size(), [&](std::size_t i) { ++visits[i]; }, "work");
  EXPECT_EQ(visits, std::vector(5000, 1));
  EXPECT_EQ(last_done, 5000U);
  EXPECT_FALSE(strayed);
}

TEST(ParallelFor, KeepsToOneThreadInTheChildOfAProcessThatUsedThem) {
  parallel_for({}, 100, [](std::size_t) {});
  const pid_t child = fork();
  if (child == 0) _exit(static_cast<int>(Context{.threads = 2}.concurrency()));
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(WEXITSTATUS(status), 1);
}

TEST(ParallelFor, RethrowsTheFirstError) {
  const auto fail_from_100 = [](std::size_t i) {
    if (i >= 100) throw InputError(std::to_string(i));
  };
  EXPECT_EQ(error_of([&] { parallel_for({}, 1000, fail_from_100); }), "100");
}

TEST(ParallelFor, StopsWhenAsked) {
  std::size_t done = 0;
  const Context context{.threads = 1, .should_stop = [&] { return done == 10; }};
  EXPECT_THROW(parallel_for(context, 1000, [&](std::size_t) { ++done; }), Cancelled);
  EXPECT_EQ(done, 10U);
}

RC_GTEST_PROP(Numbers, ReadBackExactly, (double value)) {
  RC_PRE(std::isfinite(value));
  for (const double number : {value, std::floor(value), value * 1e-300}) {
    std::string text;
    append_number(text, number);
    RC_ASSERT(parse_number(text).value_or(kNA) == number);
  }
}

TEST(Numbers, AreWrittenPlainly) {
  std::string text;
  for (const double value : {20808342499.0, 0.5, kNA, -0.0}) append_number(text += ' ', value);
  EXPECT_EQ(text, " 20808342499 0.5 NA 0");
  EXPECT_EQ(parse_number("+1.5E-002"), 0.015);
  EXPECT_FALSE(parse_number("inf"));
}

TEST(RandomStream, DependsOnlyOnSeedAndReplicate) {
  EXPECT_EQ(RandomStream(1, 2)(), RandomStream(1, 2)());
  EXPECT_NE(RandomStream(1, 2)(), RandomStream(2, 1)());
  RandomStream random(1, 0);
  std::vector<int> counts(5);
  for (int i = 0; i < 50000; ++i) ++counts[random.below(5)];
  for (const int count : counts) EXPECT_NEAR(count, 10000, 400);
}

TEST(Memory, WhatCannotFitIsRefusedWithItsSizeAndRemedy) {
  const std::string message = error_of([] { require_memory(1e15, "this", "do less"); });
  EXPECT_TRUE(message.starts_with("this needs 1000000.0 GB") && message.ends_with("do less"))
      << message;
}

TEST(Table, AddingToACopyLeavesTheOriginal) {
  Table table;
  table.add("a", Table::Numbers{1});
  Table copy = table;
  copy.add("b", Table::Numbers{2});
  EXPECT_EQ(table.columns().size(), 1U);
  EXPECT_EQ(copy.columns().size(), 2U);
}

}  // namespace
}  // namespace treeatlas::test::base_test
