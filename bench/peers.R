# Times an R peer on one file, from parsed trees to a matrix in memory.
#
#   Rscript peers.R versions
#   Rscript peers.R FILE METRIC THREADS MOST_TREES
#   Rscript peers.R FILE,FILE explore THREADS
#   Rscript peers.R LEAVES mean THREADS
#
# A file with more than MOST_TREES trees is sampled evenly. Prints the least seconds of up to
# three repeats, the number of pairs and the sum of the distances.

read_trees <- function(path) {
  first <- readLines(path, n = 1)
  if (grepl("#NEXUS", first, ignore.case = TRUE)) ape::read.nexus(path) else ape::read.tree(path)
}

quartet_distances <- function(trees) {
  counts <- Quartet::ManyToManyQuartetAgreement(trees)
  stats::as.dist(counts[, , "d"] + (counts[, , "r1"] + counts[, , "r2"]) / 2)
}

distances <- list(
  cid = function(trees) TreeDist::ClusteringInfoDistance(trees),
  quartet = quartet_distances,
  pid = function(trees) TreeDist::PhylogeneticInfoDistance(trees),
  msid = function(trees) TreeDist::MatchingSplitInfoDistance(trees),
  irf = function(trees) TreeDist::InfoRobinsonFoulds(trees),
  nye = function(trees) TreeDist::NyeSimilarity(trees, similarity = FALSE),
  ms = function(trees) TreeDist::MatchingSplitDistance(trees),
  path = function(trees) TreeDist::PathDist(trees),
  kc = function(trees) TreeDist::KendallColijn(trees),
  sv = function(trees) TreeDist::KendallColijn(trees, Vector = TreeDist::SplitVector)
)

# Where taxa differ, TreeDist's one call for all pairs is its quickest, but only its call for two
# trees restricts them properly. So the first is timed and the second is summed.
sum_over_pairs <- function(trees) {
  sum(utils::combn(length(trees), 2, function(pair) {
    TreeDist::ClusteringInfoDistance(trees[[pair[1]]], trees[[pair[2]]])
  }))
}

time_distances <- function(metric, path, most_trees) {
  trees <- read_trees(path)
  trees <- trees[seq(1, length(trees), by = ceiling(length(trees) / most_trees))]
  if (metric == "path") trees <- ape::unroot(trees)
  distances[[metric]](trees[1:3]) # loads the package
  seconds <- numeric()
  while (length(seconds) < 3 && sum(seconds) < 5) {
    seconds <- c(seconds, system.time(values <- distances[[metric]](trees))[["elapsed"]])
  }
  same_taxa <- length(unique(lapply(trees, function(tree) sort(tree$tip.label)))) == 1
  total <- if (same_taxa || metric != "cid") sum(values) else sum_over_pairs(trees)
  cat(min(seconds), length(values), format(total, digits = 15), "\n")
}

# From files to a scored map, as people do it today.
time_explore <- function(paths) {
  loadNamespace("TreeDist")
  seconds <- system.time({
    trees <- do.call(c, lapply(paths, read_trees))
    values <- TreeDist::ClusteringInfoDistance(trees)
    map <- stats::cmdscale(values, k = 12)
    for (k in 2:8) cluster::pam(values, k)
    TreeDist::MappingQuality(values, stats::dist(map[, 1:2]), 10)
  })[["elapsed"]]
  cat(seconds, length(values), format(sum(values), digits = 15), "\n")
}

# The annealer at its defaults. Its energy is printed in place of a sum.
time_mean <- function(leaves) {
  library(fmatrix)
  set.seed(1)
  target <- fmatrix::kingman_m(leaves)
  seconds <- system.time(utils::capture.output(best <- fmatrix::sa_mean(list(target))))
  cat(seconds[["elapsed"]], 1, sum((best - target)^2), "\n")
}

args <- commandArgs(trailingOnly = TRUE)
if (args[1] == "versions") {
  for (name in c("TreeDist", "Quartet", "fmatrix")) {
    if (requireNamespace(name, quietly = TRUE)) cat(name, format(packageVersion(name)), "\n")
  }
} else {
  options(mc.cores = as.integer(args[3]))
  if (args[2] == "explore") {
    time_explore(strsplit(args[1], ",")[[1]])
  } else if (args[2] == "mean") {
    time_mean(as.integer(args[1]))
  } else {
    time_distances(args[2], args[1], as.integer(args[4]))
  }
}
