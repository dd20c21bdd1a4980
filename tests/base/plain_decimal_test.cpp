#include "base/plain_decimal.hpp"

#include <gtest/gtest.h>

#include <string>

#include "treeatlas/base/random.hpp"

namespace treeatlas::test::plain_decimal_test {
namespace {

void expect_as_take_number(const std::string& text) {
  std::string_view rest = text;
  const std::optional<double> expected = take_number(rest);
  double value = 0;
  const char* const stop = read_decimal(text.data(), text.data() + text.size(), value);
  ASSERT_EQ(stop, expected ? rest.data() : nullptr) << text;
  ASSERT_EQ(value, expected.value_or(0)) << text;
}

TEST(PlainDecimal, IsWhatTheLibraryReadsToTheLastBit) {
  RandomStream random(1, 0);
  const auto digits = [&](std::size_t count) {
    std::string text;
    // Runs of 0 and 9 come near to where rounding changes.
    const std::string_view choices = random.below(3) == 0 ? "0000009" : "0123456789";
    while (text.size() < count) text += choices[random.below(choices.size())];
    return text;
  };
  for (int i = 0; i < 100'000; ++i) {
    const std::string whole = digits(random.below(i % 4 == 0 ? 22 : 3));
    expect_as_take_number(whole + '.' + digits(random.below(22)) + (i % 2 == 0 ? "" : ",1234567"));
  }
}

TEST(PlainDecimal, BreaksTiesAndStopsAsTheLibraryDoes) {
  for (const char* const text : {"9007199254740993",
                                 "9007199254740995",
                                 "9007199254740993.001",
                                 "4503599627370496.5",
                                 "4503599627370497.5",
                                 "9999999999999999999",
                                 "18446744073709551616",
                                 "0.0000000000000000000",
                                 "",
                                 ".",
                                 "1.",
                                 "1.e2",
                                 "1e",
                                 "1.5E-3",
                                 "-1",
                                 "+1",
                                 "1.2.3",
                                 "1.5\xff",
                                 "1.5/",
                                 "1.5:",
                                 "nan"})
    expect_as_take_number(text);
}

}  // namespace
}  // namespace treeatlas::test::plain_decimal_test
