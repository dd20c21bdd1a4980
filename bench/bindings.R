# Times the R package against the C++ library and against its peers, from ape's trees in memory to a
# dist, conversion included.
#
#   Rscript bench/bindings.R [THREADS] [PATH_OF_TIME_DISTANCES]
#
# On the large set a peer gets the first 400 trees, and its time is scaled by the number of pairs.

args <- commandArgs(trailingOnly = TRUE)
threads <- if (length(args) > 0) as.integer(args[1]) else 1L
time_distances <- if (length(args) > 1) args[2] else "build/time-distances"
options(treeatlas.threads = threads, mc.cores = threads)
most_for_peer <- 400

peers <- list(
  cid = c("TreeDist", "ClusteringInfoDistance"),
  rf = c("TreeDist", "RobinsonFoulds"),
  rf = c("phangorn", "RF.dist"),
  kf = c("phangorn", "KF.dist"),
  path = c("TreeDist", "PathDist")
)

# The least of as many repeats as time-distances makes.
least_seconds <- function(work) {
  seconds <- numeric()
  while (sum(seconds) < if (length(seconds) < 3) 5 else 0.5) {
    start <- Sys.time()
    work()
    seconds <- c(seconds, as.double(Sys.time()) - as.double(start))
  }
  min(seconds)
}

peer_seconds <- function(peer, trees, metric) {
  if (!suppressMessages(requireNamespace(peer[1], quietly = TRUE))) return(NA)
  distances <- getExportedValue(peer[1], peer[2])
  some <- utils::head(trees, most_for_peer)
  stopifnot(all.equal(sum(distances(some)), sum(treeatlas::atlas_dist(some, metric))))
  least_seconds(function() distances(some)) * choose(length(trees), 2) / choose(length(some), 2)
}

# Each is up to five moves from one centre, and has lengths of its own.
write_set <- function(count, leaves, file) {
  set.seed(1)
  centre <- ape::rtree(leaves, rooted = FALSE)
  walks <- lapply(seq_len(count / 5), function(seed) {
    treeatlas::atlas_simulate("spr-walk", centre = centre, count = 6, seed = seed)[-1]
  })
  trees <- lapply(unlist(walks, recursive = FALSE), ape::compute.brlen, stats::runif)
  ape::write.tree(structure(unname(trees), class = "multiPhylo"), file)
}

time_set <- function(count, leaves) {
  file <- tempfile()
  write_set(count, leaves, file)
  trees <- ape::read.tree(file)
  for (metric in unique(names(peers))) {
    printed <- system2(time_distances, c(file, metric, threads), stdout = TRUE)
    cpp <- scan(text = printed, quiet = TRUE)
    stopifnot(all.equal(sum(treeatlas::atlas_dist(trees, metric)), cpp[3]))
    ours <- least_seconds(function() treeatlas::atlas_dist(trees, metric))
    for (peer in peers[names(peers) == metric]) {
      theirs <- peer_seconds(peer, trees, metric)
      cat(sprintf(
        "| %d x %d | %s | %.2f | %.2f | %+.0f%% | %s | %.1f | %.1fx |\n",
        count, leaves, metric, 1e3 * cpp[1], 1e3 * ours, 100 * (ours / cpp[1] - 1),
        paste(peer, collapse = "::"), 1e3 * theirs, theirs / ours
      ))
    }
  }
}

cat("| Trees x leaves | Metric | C++, ms | R, ms | Extra | Peer | Peer, ms | Speed-up |\n")
cat("|---|---|---|---|---|---|---|---|\n")
time_set(20, 12)
time_set(5000, 50)
