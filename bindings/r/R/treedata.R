# ggtree draws tidytree's treedata: a phylo, with a table that has a row for each node.

# ggtree adds columns of these names, so an annotation cannot have one.
ggtree_columns <- c("angle", "branch", "branch.length", "isTip", "label", "parent", "x", "y")

# For each node, the row of the branch above it among the `branches` of atlas_support, or NA.
# A branch of an unrooted tree may list the taxa on either of its sides.
branch_of_each_node <- function(tree, branches) {
  tips <- seq_along(tree$tip.label)
  keys <- function(sides) vapply(sides, function(side) paste(sort(side), collapse = " "), "")
  sides <- lapply(branches$taxa, match, tree$tip.label)
  scored <- keys(c(sides, lapply(sides, setdiff, x = tips)))
  c(rep(NA, length(tips)), (match(keys(ape::prop.part(tree)), scored) - 1) %% length(sides) + 1)
}

# Of one phylo, or of a result that holds one.
node_data <- function(tree) {
  data <- atlas_annotations(tree)
  table <- tree[["tables"]][["branches"]]
  if (!is.null(table) && length(tree[["branches"]]) > 0) {
    data[names(table)] <- table[branch_of_each_node(tree$phylo, tree$branches), ]
  }
  # Keys such as height_95%_HPD are spelled as treeio spells them, so that ggtree's recipes fit.
  keys <- sub("95%", "0.95", names(data), fixed = TRUE)
  names(data) <- ifelse(keys %in% ggtree_columns, paste0("atlas_", keys), keys)
  data
}

atlas_treedata <- function(tree) {
  phylo <- if (inherits(tree, "atlas_result")) trees_in(tree) else tree
  if (inherits(phylo, "multiPhylo")) {
    each <- lapply(seq_along(phylo), function(i) atlas_treedata(phylo[[i]]))
    return(structure(each, names = names(phylo), class = "treedataList"))
  }
  data <- node_data(tree)
  attr(phylo, "comments") <- NULL
  tidytree::treedata(phylo = phylo, data = tidytree::as_tibble(data))
}

# These are the methods of tidytree's as.treedata and of ggplot2's fortify, which ggtree calls.
result_as_treedata <- function(tree, ...) atlas_treedata(tree)

fortify_result <- function(model, data, ...) ggplot2::fortify(atlas_treedata(model), ...)
