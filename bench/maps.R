# Times an R peer from a matrix in memory to a hierarchy, a 2-D map or its quality.
#
#   Rscript maps.R MATRIX.npy PEER THREADS OUTPUT
#
# Prints the seconds and a height or the trustworthiness (0 for a map), and writes a map's
# coordinates to OUTPUT as doubles, axis by axis. Sammon and Kruskal are given their start for
# nothing: OUTPUT holds it.

args <- commandArgs(trailingOnly = TRUE)
source <- file(args[1], "rb")
invisible(readLines(source, n = 1, skipNul = TRUE))
values <- readBin(source, "double", file.size(args[1]) / 8)
distances <- stats::as.dist(matrix(values, sqrt(length(values))))
rm(values)
start <- matrix(readBin(args[4], "double", 2 * attr(distances, "Size")), ncol = 2)
mapped <- stats::dist(start)

peers <- list(
  "cmdscale-add" = function() stats::cmdscale(distances, 2, add = TRUE)$points,
  protoclust = function() rev(protoclust::protoclust(distances)$height)[5],
  sammon = function() MASS::sammon(distances, start, trace = FALSE)$points,
  isoMDS = function() MASS::isoMDS(distances, start, trace = FALSE)$points,
  Rtsne = function() Rtsne::Rtsne(distances, num_threads = as.integer(args[3]))$Y,
  MappingQuality = function() TreeDist::MappingQuality(distances, mapped)[["Trustworthiness"]]
)
set.seed(1)
seconds <- system.time(result <- peers[[args[2]]]())[["elapsed"]]
writeBin(as.vector(result), args[4])
cat(seconds, if (length(result) == 1) format(result, digits = 10) else 0, "\n")
