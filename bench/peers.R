# Times an R peer on one file, from parsed trees to a matrix in memory.
#
#   Rscript peers.R versions
#   Rscript peers.R FILE METRIC THREADS MOST_TREES
#   Rscript peers.R FILE,FILE explore THREADS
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
  quartet = quartet_distances
)

time_distances <- function(metric, path, most_trees) {
  trees <- read_trees(path)
  trees <- trees[seq(1, length(trees), by = ceiling(length(trees) / most_trees))]
  distances[[metric]](trees[1:3]) # loads the package
  seconds <- numeric()
  while (length(seconds) < 3 && sum(seconds) < 5) {
    seconds <- c(seconds, system.time(values <- distances[[metric]](trees))[["elapsed"]])
  }
  cat(min(seconds), length(values), format(sum(values), digits = 15), "\n")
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

args <- commandArgs(trailingOnly = TRUE)
if (args[1] == "versions") {
  for (name in c("TreeDist", "Quartet")) {
    if (requireNamespace(name, quietly = TRUE)) cat(name, format(packageVersion(name)), "\n")
  }
} else {
  options(mc.cores = as.integer(args[3]))
  if (args[2] == "explore") {
    time_explore(strsplit(args[1], ",")[[1]])
  } else {
    time_distances(args[2], args[1], as.integer(args[4]))
  }
}
