# A result is a plain list: the verdict, the keys of the command's JSON, and its other parts.

with_json_keys <- function(parts) {
  json <- parts[["json"]]
  keys <- if (!is.null(json)) {
    without_holes(jsonlite::parse_json(json, simplifyVector = TRUE, simplifyMatrix = FALSE))
  }
  keys[["verdict"]] <- NULL
  others <- parts[setdiff(names(parts), c("verdict", "json"))]
  structure(c(parts["verdict"], keys, others), class = "atlas_result")
}

# JSON's null is NA, and its empty list can index a vector.
without_holes <- function(value) {
  if (is.null(value)) return(NA)
  if (identical(value, list())) return(integer())
  if (is.list(value)) value[] <- lapply(value, without_holes)
  value
}

trees_in <- function(result) {
  if (is.null(result[["phylo"]])) refuse("this result holds no trees")
  result[["phylo"]]
}

as.phylo.atlas_result <- function(x, ...) trees_in(x)

as.data.frame.atlas_result <- function(x, ...) {
  if (is.null(x[["tables"]])) refuse("this result holds no table")
  x[["tables"]][[1]]
}

print.atlas_result <- function(x, ...) {
  writeLines(strwrap(gsub("[[:cntrl:]]", " ", x$verdict), exdent = 2))
  if (length(x$verdict) == 0 && !is.null(x[["tables"]])) print(utils::head(x$tables[[1]]), ...)
  if (length(x$verdict) == 0 && !is.null(x[["phylo"]])) print(x$phylo, ...)
  show_names <- function(title, parts) {
    if (length(parts) > 0) writeLines(strwrap(paste(title, toString(names(parts))), exdent = 2))
  }
  cat("\n")
  show_names("Parts:", x)
  show_names("Tables:", x[["tables"]])
  show_names("Figures:", x[["figures"]])
  invisible(x)
}

atlas_page <- function(result, file = tempfile(fileext = ".html"), open = interactive()) {
  if (!inherits(result, "atlas_result") || is.null(result[["page"]])) {
    refuse("this holds no page; give page = TRUE to the function that made it")
  }
  writeLines(result$page, file, sep = "", useBytes = TRUE)
  if (open) utils::browseURL(file)
  invisible(file)
}

atlas_annotations <- function(tree) {
  if (inherits(tree, "atlas_result")) tree <- trees_in(tree)
  if (!inherits(tree, "phylo")) refuse("tree must be one phylo")
  comments <- attr(tree, "comments")
  if (!is.null(comments) && !identical(comments$edge, tree$edge)) {
    refuse("the tree's edges have changed since it was annotated; take its annotations first")
  }
  of_each <- paste0(comments$of_node, comments$of_edge)
  found <- .Call("cpp_annotations", of_each, PACKAGE = "treeatlas")
  nodes <- data.frame(node = seq_len(length(tree$tip.label) + tree$Nnode))
  for (key in setdiff(found$key, "node")) {
    rows <- found[found$key == key, ]
    nodes[[key]] <- annotation_column(rows$value[match(nodes$node, rows$node)])
  }
  nodes
}

# Numbers if all are, and a list if some are in braces.
annotation_column <- function(values) {
  is_list <- any(startsWith(values, "{"), na.rm = TRUE)
  items <- if (is_list) strsplit(gsub("[{}]", "", values), ",") else as.list(values)
  texts <- gsub("^\"|\"$", "", unlist(items))
  numbers <- suppressWarnings(as.numeric(texts))
  cells <- if (identical(is.na(numbers), is.na(texts))) numbers else texts
  if (is_list) utils::relist(cells, items) else cells
}
