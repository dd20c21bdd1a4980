#include "treeatlas/analysis/tree_distances.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/trees.hpp"
#include "treeatlas/io/read_trees.hpp"

namespace treeatlas::test::tree_distances_test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsNan;

TEST(TreeDistances, CopiesOfATreeTooSmallToCompareKeepTheirPlaces) {
  const TreeSet trees = parse_trees("(a,b,c);(a,b,c);((a,b),c,d);((a,c),b,d);");
  const MetricChoice rf{"rf", {.shared_taxa = true}};
  std::vector<double> condensed(6);
  condensed_distances(trees, rf, condensed);
  EXPECT_THAT(condensed, ElementsAre(IsNan(), IsNan(), IsNan(), IsNan(), IsNan(), 2));
  EXPECT_EQ(square_distances(trees, rf)(2, 3), 2);
}

TEST(TreeDistances, AgainstIsACornerOfTheSquareWithOrWithoutRepeats) {
  for (const std::string_view last : {"((a,d),b,(c,e));", "((a,c),b,(d,e));"}) {
    const TreeSet trees = parse_trees("((a,b),c,(d,e));((a,b),d,(c,e));((a,c),b,(d,e));" +
                                      std::string(last) + "((a,e),b,(c,d));");
    const Matrix square = square_distances(trees, {"cid"});
    const Matrix against = distances_against(trees, 2, {"cid"});
    for (std::size_t row = 0; row < 2; ++row) {
      for (std::size_t col = 0; col < 3; ++col)
        EXPECT_DOUBLE_EQ(against(row, col), square(row, 2 + col));
    }
  }
}

}  // namespace
}  // namespace treeatlas::test::tree_distances_test
