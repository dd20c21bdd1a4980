# Simulates genealogies with mutations, rebuilds them by UPGMA and compares the clades.
# Prints the seconds and the mean symmetric difference.
# Usage: Rscript rebuilding.R packages|base LEAVES MU REPLICATES
suppressMessages(library(ape))

# The loop as it is usually written.
with_packages <- function(leaves, mu) {
  truth <- rcoal(leaves)
  mutated <- truth
  mutated$edge.length <- rpois(nrow(truth$edge), mu * truth$edge.length / 2)
  # Shuffled, so that ties do not favour the true tree.
  order <- sample(leaves)
  rebuilt <- phangorn::upgma(cophenetic(mutated)[order, order])
  phangorn::RF.dist(truth, rebuilt, rooted = TRUE)
}

# The same without tree objects: a clade is the sum of its leaves' powers of two.
with_base <- function(leaves, mu) {
  members <- as.list(seq_len(leaves))
  times <- cumsum(rexp(leaves - 1, choose(leaves:2, 2)))
  ages <- depths <- numeric(leaves)
  paths <- matrix(0, leaves, leaves)
  truth <- rebuilt <- numeric(leaves - 1)
  for (i in seq_len(leaves - 1)) {
    last <- leaves - i + 1
    pair <- sample.int(last, 2)
    a <- members[[pair[1]]]
    b <- members[[pair[2]]]
    counts <- rpois(2, mu * (times[i] - ages[pair]) / 2)
    depths[a] <- depths[a] + counts[1]
    depths[b] <- depths[b] + counts[2]
    paths[a, b] <- depths[a] + rep(depths[b], each = length(a))
    truth[i] <- sum(2^c(a, b))
    members[[pair[1]]] <- c(a, b)
    ages[pair[1]] <- times[i]
    members[[pair[2]]] <- members[[last]]
    ages[pair[2]] <- ages[last]
  }
  merges <- hclust(as.dist(paths + t(paths)), "average")$merge
  for (i in seq_len(leaves - 1)) {
    sides <- merges[i, ]
    rebuilt[i] <- sum(2^-sides[sides < 0], rebuilt[sides[sides > 0]])
  }
  2 * sum(!rebuilt %in% truth)
}

words <- commandArgs(trailingOnly = TRUE)
once <- if (words[1] == "base") with_base else with_packages
sizes <- as.numeric(words[-1])
set.seed(1)
invisible(replicate(20, once(sizes[1], sizes[2])))
seconds <- system.time(differences <- replicate(sizes[3], once(sizes[1], sizes[2])))
cat(seconds[["elapsed"]], mean(differences), "\n")
