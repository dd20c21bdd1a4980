# Summary trees, and questions about a hypothesis.

quietly <- function(value) suppressMessages(value)
trees <- ape::read.tree(text = c(
  rep("(((A:1,B:1):1,C:2):1,D:3);", 3), "(((A:1,C:1):1,B:2):1,D:3);"
))

best <- quietly(atlas_summarize(trees, "ccd0", last_date = 2000, nodes = TRUE))
expect_equal(best$entropy, -0.75 * log(0.75) - 0.25 * log(0.25))
expect_equal(best$tables$nodes$date[1], 1997)

asked <- quietly(atlas_clades(trees, clade = c("A", "B")))$tables$asked
expect_equal(c(asked$frequency, asked$age_median), c(0.75, 1))

given <- quietly(atlas_clades(trees, tree = trees[[4]], topologies = TRUE))
expect_equal(given$tables$tree_clades$frequency, c(0.25, 1))
