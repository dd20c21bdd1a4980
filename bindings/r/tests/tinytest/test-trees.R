# Trees between ape and the library.

set.seed(1)
trees <- ape::rmtree(6, 9, rooted = FALSE)
refused <- function(call, pattern) expect_error(call, pattern, class = "atlas_input_error")
values <- function(...) as.vector(atlas_dist(...))
plain <- function(tree) unclass(tree)[sort(names(tree))]

# Trees come out as ape would read them.
for (text in c("((a:1,b:2)90:3,(c:4,d:5,e:6)x:7):8;", "(a,(b,(c,d)),e);", "(a:1,b:2);", "(a:1);")) {
  expect_identical(plain(atlas_read_trees(text)), plain(ape::read.tree(text = text)), info = text)
}
expect_true(ape::is.rooted(atlas_read_trees("[&R] (a,b,c);")))
expect_false(ape::is.rooted(atlas_read_trees("(a:1,b:1,c:1):0;")))

# The distances are ape's, in the same kind of object.
rf <- atlas_dist(trees, "rf")
expect_equal(as.matrix(rf), as.matrix(ape::dist.topo(trees)), check.attributes = FALSE)
expect_identical(list(class(rf), attr(rf, "Size"), attr(rf, "method")), list("dist", 6L, "rf"))
top_rows <- unname(as.matrix(rf)[1:2, ])
expect_identical(unname(atlas_dist(trees[1:2], "rf", against = trees)), top_rows)
expect_identical(values(trees[[1]]), numeric())

# No form or order of the same trees changes a distance.
in_doubles <- function(tree) {
  storage.mode(tree$edge) <- "double"
  tree
}
text <- ape::write.tree(trees, digits = 17)
for (form in list(
  ape::.compressTipLabel(trees), unclass(trees), lapply(trees, ape::reorder.phylo, "postorder"),
  lapply(trees, ape::ladderize), lapply(trees, in_doubles), text, paste(text, collapse = "\n"),
  data.frame(tree = text), list(trees[1:2], trees[[3]], text[4:6])
)) {
  expect_equal(values(form, "bhv"), values(trees, "bhv"))
}
expect_identical(labels(atlas_dist(setNames(text, letters[1:6]))), letters[1:6])
expect_identical(labels(atlas_dist(setNames(trees, letters[1:6]))), letters[1:6])
expect_identical(atlas_check(list(x = trees, y = text))$runs$name, c("x", "y"))

# Labels of any type and encoding are one taxon.
star <- ape::read.tree(text = "((a,b),c,d);")
labelled <- function(labels) replace(star, "tip.label", list(labels))
accented <- c("caf\u00e9", "b c", "it's", "d")
expect_identical(values(list(labelled(accented), labelled(iconv(accented, "UTF-8", "latin1")))), 0)
expect_identical(atlas_read_trees(labelled(accented))$tip.label, accented)
expect_identical(values(list(labelled(1:4), labelled(factor(c(1, 3, 2, 4), 4:1))), "rf"), 2)

# Too few shared taxa give R's NA.
expect_warning(
  apart <- values(list(star, labelled(c("a", "x", "y", "z"))), shared_taxa = TRUE),
  class = "atlas_warning"
)
expect_true(identical(apart, NA_real_))

# Trees that were read remember their runs, burn-in, columns, weights and comments.
wasps <- atlas_example("wasps")
expect_identical(atlas_check(setNames(wasps, c("x", "y")))$runs$name, c("x", "y"))
kept <- atlas_read_trees(wasps, burnin = "25%", thin = 20)
expect_silent(again <- atlas_converge(unserialize(serialize(kept, NULL))))
expect_message(first <- atlas_converge(wasps, thin = 20), "burn-in", class = "atlas_message")
expect_identical(again$asdsf, first$asdsf)
expect_identical(again$runs[c("name", "frechet_ess")], first$runs[c("name", "frechet_ess")])
expect_message(atlas_summarize(atlas_read_trees(wasps, thin = 20)), "burn-in")
quoted <- ape::read.tree(text = c("(('a b',c),d,e);", "((a_b,c),d,e);"))
expect_identical(atlas_check(quoted)$taxa, c("a b", "c", "d", "e"))
expect_identical(atlas_cluster(atlas_dist(kept))$labels, atlas_cluster(kept)$labels)
cohort <- atlas_read_trees(data.frame(id = letters[1:6], arm = c("x", "y"), tree = text))
expect_identical(names(cohort), letters[1:6])
expect_identical(atlas_compare(cohort[-1], by = "arm", replicates = 10)$groups$name, c("y", "x"))
newick <- "[&U] [&W 0.5] ((a[&rate=2]:1,b:1)[&p=0.4,range={1,2},host=\"bat\"]:1,(c:1,d:1):1);"
tree <- atlas_read_trees(newick)
file <- tempfile()
atlas_read_trees(tree, output = file)
expect_identical(readLines(file), newick)
notes <- atlas_annotations(tree)
expect_identical(notes$rate, c(2, rep(NA, 6)))
expect_identical(notes$range[[ape::getMRCA(tree, c("a", "b"))]], c(1, 2))
expect_identical(notes$host[6], "bat")
expect_identical(names(atlas_annotations(star)), "node")
refused(atlas_annotations(ape::drop.tip(tree, "a")), "edges have changed")

# A damaged phylo is refused, and named.
damaged <- function(...) atlas_dist(list(star, bad = utils::modifyList(star, list(...))))
edited <- function(row, column, node) replace(star$edge, cbind(row, column), node)
refused(damaged(edge = NULL), "tree 2 \\(bad\\) is not a phylo")
refused(damaged(edge = edited(1, 2, 99)), "numbers do not fit")
refused(damaged(edge = edited(1, 1, NA)), "numbers do not fit")
refused(damaged(edge = edited(2, 2, 2)), "two parents")
refused(damaged(edge = edited(1, 1, 6)), "loop")
refused(damaged(edge = edited(2, 1, 3)), "edge from a leaf")
refused(damaged(edge = star$edge[0, ]), "numbers do not fit")
refused(damaged(tip.label = NULL), "no tip.label")
refused(damaged(tip.label = c("a", "b", "c")), "without a name")
refused(damaged(tip.label = c("a", "b", NA, "d")), "without a name")
refused(damaged(tip.label = c("a", "b", "a", "d")), "'a'")
refused(damaged(edge.length = 1:2), "each of its 5 edges")
refused(damaged(edge.length = c(1:4, Inf)), "infinite")
refused(damaged(node.label = "x"), "node labels")
refused(damaged(weight = "heavy"), "weight")
refused(atlas_dist(trees[0]), "no trees")
refused(atlas_dist(structure(list(1), class = "multiPhylo")), "not a phylo")
refused(atlas_dist(3), "class numeric")
