# Times an R peer from files of trees to its result.
#
#   Rscript workflows.R TASK FILE...
#
# Prints the seconds, without loading the packages, and a number that treeatlas also reports.

args <- commandArgs(trailingOnly = TRUE)
runs <- function() lapply(args[-1], ape::read.tree)
pooled <- function() do.call(c, runs())

peers <- list(
  # treess's own choice of distance, phangorn's, is slower than TreeDist's.
  converge = function() {
    sizes <- treess::treess(runs(), TreeDist::RobinsonFoulds, "frechetCorrelationESS")
    unlist(sizes)[[1]]
  },
  consensus = function() TreeTools::NSplits(TreeTools::Consensus(pooled(), 0.5)),
  medoid = function() {
    min(rowSums(as.matrix(TreeDist::RobinsonFoulds(pooled()))^2))
  },
  clades = function() {
    trees <- runs()
    tips <- trees[[1]][[1]]$tip.label
    shares <- lapply(trees, function(run) {
      parts <- ape::prop.part(ape::unroot(ape::.compressTipLabel(run, tips)))
      sides <- vapply(parts, function(part) {
        toString(if (1 %in% part) setdiff(seq_along(tips), part) else part)
      }, "")
      tapply(attr(parts, "number"), sides, sum) / length(run)
    })
    both <- vapply(shares, `[`, numeric(length(unlist(shares))), names(unlist(shares)))
    both[is.na(both)] <- 0
    max(abs(both[, 1] - both[, 2]))
  },
  subtrees = function() {
    tree <- ape::read.tree(args[2])
    cut <- replicate(2000, ape::keep.tip(tree, sample(tree$tip.label, 4)), simplify = FALSE)
    length(ape::write.tree(structure(cut, class = "multiPhylo")))
  },
  simulate = function() {
    drawn <- replicate(2000, ape::rcoal(100), simplify = FALSE)
    length(ape::write.tree(structure(drawn, class = "multiPhylo")))
  }
)
for (package in c("ape", "TreeTools", "TreeDist", if (args[1] == "converge") "treess")) {
  loadNamespace(package)
}
seconds <- system.time(result <- peers[[args[1]]]())[["elapsed"]]
cat(seconds, format(result, digits = 10), "\n")
