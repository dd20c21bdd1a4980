# Prints a line for each tree of each file: the file, the number of leaves and the total length.
#
#   Rscript read_trees.R ape|treeio FILE...

arguments <- commandArgs(trailingOnly = TRUE)

with_ape <- function(path) {
  read <- if (endsWith(path, ".nex")) ape::read.nexus else ape::read.tree
  trees <- read(path)
  if (inherits(trees, "phylo")) list(trees) else lapply(seq_along(trees), function(i) trees[[i]])
}

with_treeio <- function(path) {
  # read.beast finds the nodes by their colons, so it takes no tree without lengths.
  if (is.null(with_ape(path)[[1]]$edge.length)) {
    return(list(treeio::read.nexus(path)))
  }
  trees <- treeio::read.beast(path)
  lapply(if (isS4(trees)) list(trees) else trees, function(tree) tree@phylo)
}

for (path in arguments[-1]) {
  for (tree in if (arguments[1] == "ape") with_ape(path) else with_treeio(path)) {
    cat(path, length(tree$tip.label), format(sum(tree$edge.length), digits = 15), sep = "\t")
    cat("\n")
  }
}
