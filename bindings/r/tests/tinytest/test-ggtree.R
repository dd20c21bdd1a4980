# Trees for ggtree.

best <- suppressMessages(atlas_summarize(atlas_example("outbreak"), "mcc"))
data <- treeatlas:::node_data(best)
expect_identical(data$node, 1:47)
expect_identical(lengths(data$height_0.95_HPD), rep(2L, 47))
expect_equal(data$posterior[25], 1)
genes <- rep(c("((a,b),c,(d,e));", "((a,c),b,(d,e));"), c(14, 6))
scored <- suppressMessages(atlas_support(genes, kind = "genes"))
data <- treeatlas:::node_data(scored)
labelled <- as.numeric(sub("/.*", "", scored$phylo$node.label))
expect_equal(sort(labelled), c(0.7, 1))
expect_equal(data$concordance, c(rep(NA, 5), labelled))
expect_identical(intersect(names(data), c("branch", "atlas_branch")), "atlas_branch")

if (!requireNamespace("tidytree", quietly = TRUE)) exit_file("needs tidytree")
expect_identical(tidytree::as.treedata(best)@phylo$edge, best$phylo$edge)
expect_equal(tidytree::as_tibble(atlas_treedata(scored))$concordance, data$concordance)
expect_inherits(atlas_treedata(atlas_read_trees(genes)), "treedataList")
