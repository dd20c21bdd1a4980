#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/trees.hpp"
#include "treeatlas/io/read_matrix.hpp"

namespace treeatlas::test::matrix_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

NamedMatrix matrix_in(const std::string& text) {
  using Held = std::map<std::string, std::any>;
  return read_matrix("m", {.held = std::make_shared<const Held>(Held{{"m", text}})});
}

TEST(ReadMatrix, EveryLayoutGivesTheSameDistances) {
  for (const char* const text : {
           // As R prints a dist, on a wide console and on a narrow one.
           "  a b c\nb 1    \nc 2 4  \nd 3 5 6\n",
           "> d\n  a b\nb 1\nc 2 4\nd 3 5\n  c\nb\nc\nd 6\n",
           // Upper triangles that are pushed to the left.
           "a 1 2 3\nb 4 5\nc 6\nd\n",
           "a,0,1,2,3\nb,0,4,5\nc,0,6\nd,0\n",
           "a b c d\n0 1 2 3\n0 4 5\n0 6\n0\n",
           "4\na 0 1 2 3\nb 0 4 5\nc 0 6\nd 0\n",
           ("#mega\n!Title: x;\n!Format DataType=Distance\n DataFormat=LowerLeft;\n[ 1] #a\n[ 2] "
            "#b\n[ 3] #c\n[ 4] #d\n[  1 2 3 4 ]\n[ 1]\n[ 2] 1\n[ 3] 2 4\n[ 4] 3 5 6\n"),
           "#MEGA\n!Format DataFormat=UpperRight;\n#a\n#b\n#c\n#d\n1 2 3\n4 5\n6\n",
           // Long tables.
           "a, b, 1\na, c, 2\na, d, 3\nb, c, 4\nb, d, 5\nc, d, 6\n",
           "distance,x,y\n1,a,b\n2,a,c\n3,a,d\n4,b,c\n5,b,d\n6,c,d\n",
           ",x,y,value,note\n1,a,b,1,ok\n2,a,c,2,\n3,a,d,3\n4,b,c,4\n5,b,d,5\n6,c,d,6\n",
           // Squares and triangles that resemble those.
           "distance,a,b,c,d\na,0,1,2,3\nb,1,0,4,5\nc,2,4,0,6\nd,3,5,6,0\n",
           "name a b c\na 0\nb 1 0\nc 2 4 0\nd 3 5 6 0\n",
       }) {
    SCOPED_TRACE(text);
    const NamedMatrix matrix = matrix_in(text);
    EXPECT_THAT(matrix.names, ElementsAre("a", "b", "c", "d"));
    const auto values = matrix.distances.values();
    EXPECT_THAT(std::vector(values.begin(), values.end()),
                ElementsAre(0, 1, 2, 3, 1, 0, 4, 5, 2, 4, 0, 6, 3, 5, 6, 0));
  }
}

TEST(ReadMatrix, LongRowsAreReadWholeWhereverTheyAreKept) {
  // A square is put together in the place of its lines, and a triangle elsewhere.
  constexpr std::size_t kSize = 70;
  Matrix expected(kSize, kSize);
  for (std::size_t i = 0; i < kSize; ++i) {
    for (std::size_t j = 0; j < i; ++j)
      expected(i, j) = expected(j, i) = static_cast<double>(i * kSize + j) / (j % 3 == 0 ? 7 : 1e8);
  }
  // A last cell that is missing shortens its line.
  expected(3, kSize - 1) = expected(kSize - 1, 3) = kNA;
  const auto text_of = [&](std::string text, std::string_view gap, bool is_square) {
    for (std::size_t i = 0; i < kSize; ++i) {
      text += fmt::format("t{}", i);
      for (const double value : expected.row(i).first(is_square ? kSize : i + 1))
        text += fmt::format(
            "{}{}", gap, std::isnan(value) ? (gap == "," ? "" : "NA") : fmt::format("{}", value));
      text += '\n';
    }
    return text;
  };
  for (const bool is_square : {true, false}) {
    for (const std::string& text :
         {text_of("70\n", "  ", is_square), text_of("70\n", "\t", is_square),
          text_of("", ",", is_square)}) {
      const Matrix found = matrix_in(text).distances;
      ASSERT_EQ(found.values().size(), kSize * kSize);
      for (std::size_t i = 0; i < kSize * kSize; ++i)
        ASSERT_THAT(found.values()[i], ::testing::NanSensitiveDoubleEq(expected.values()[i])) << i;
    }
  }
}

TEST(ReadMatrix, APrintedDistWithoutLabelsIsNumbered) {
  const NamedMatrix matrix = matrix_in("    1   2\n2 0.5\n3 1.5 2.5\n");
  EXPECT_THAT(matrix.names, ElementsAre("1", "2", "3"));
  EXPECT_EQ(matrix.distances(1, 2), 2.5);
}

TEST(ReadMatrix, ALayoutThatIsCutShortIsRefused) {
  const auto refusal = [](const std::string& text) { return error_of([&] { matrix_in(text); }); };
  EXPECT_THAT(refusal("  a b\nb 1\nc 2 4\nd 3 5\n"), HasSubstr("line 4: R's printed distances"));
  EXPECT_THAT(refusal("#mega\n#a\n#b\n#c\n1\n2\n"), HasSubstr("3 names and 2 distances"));
  EXPECT_THAT(refusal("#mega\n#a\nACGT\n"), HasSubstr("line 3: 'ACGT' is not a distance"));
}

TEST(ReadMatrix, EveningOutRoundingDoesNotOverflow) {
  EXPECT_NEAR(matrix_in("0 1e308\n1.0000001e308 0\n").distances(0, 1), 1e308, 1e302);
}

}  // namespace
}  // namespace treeatlas::test::matrix_test
