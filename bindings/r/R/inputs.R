# An argument that a command reads becomes a list of inputs, each of which stands for one file.

as_inputs <- function(value, key, name = "") {
  if (inherits(value, "atlas_result")) value <- trees_in(value)
  if (is.factor(value)) value <- as.character(value)
  if (is.character(value) && !is.matrix(value)) return(text_inputs(value, key, name))
  input <- as_input(value, key)
  if (!is.null(input)) return(list(c(input, name = name)))
  if (!is.list(value) || is.object(value)) {
    refuse(key, " cannot be of class ", class(value)[1], "; see ?treeatlas for what it can be")
  }
  unlist(unname(Map(as_inputs, value, key, part_names(value, name))), recursive = FALSE)
}

# NULL unless the value is one input in memory.
as_input <- function(value, key) {
  if (inherits(value, "phylo")) {
    list(trees = list(value))
  } else if (is_list_of_trees(value)) {
    list(trees = value)
  } else if (is.data.frame(value)) {
    list(table = as_columns(value, key))
  } else if (inherits(value, c("DNAbin", "AAbin")) || is.character(value)) {
    list(text = as_fasta(value, key))
  } else if (inherits(value, "dist")) {
    matrix_input(value, 0, attr(value, "Labels"))
  } else if (is.matrix(value) && is.numeric(value)) {
    square_input(value, key)
  }
}

is_list_of_trees <- function(value) {
  if (!is.list(value)) return(FALSE)
  inherits(value, "multiPhylo") || !is.object(value) && all(vapply(value, inherits, NA, "phylo"))
}

part_names <- function(parts, name) {
  if (is.null(names(parts))) rep(name, length(parts)) else names(parts)
}

# Paths, or the trees or lines of one text. The names of trees are theirs.
text_inputs <- function(texts, key, name) {
  if (length(texts) == 0 || anyNA(texts)) refuse(key, " needs a path or text, with no NA")
  holds <- function(text) .Call("cpp_is_content", text, PACKAGE = "treeatlas")
  has_lines <- any(grepl("\n", texts, fixed = TRUE, useBytes = TRUE))
  if (has_lines || is.na(Position(holds, texts))) {
    paths <- !vapply(texts, holds, NA)
    texts[paths] <- path.expand(texts[paths])
    unname(Map(list, text = texts, name = part_names(texts, name)))
  } else if (is.null(names(texts))) {
    list(list(text = paste0(texts, "\n", collapse = ""), name = name))
  } else {
    list(list(table = list(name = names(texts), newick = unname(texts)), name = name))
  }
}

# Doubles and strings. Row names come first, unless they only count the rows.
as_columns <- function(frame, key) {
  columns <- Map(function(cells, heading) {
    if (is.list(cells) || length(cells) != nrow(frame)) {
      refuse(key, ": column '", heading, "' needs one number or text in each row")
    }
    if (is.numeric(cells)) as.double(cells) else as.character(cells)
  }, frame, names(frame))
  rows <- attr(frame, "row.names")
  if (is.character(rows)) c(list(row_name = rows), columns) else columns
}

matrix_input <- function(values, rows, labels) {
  if (!is.double(values)) values <- as.double(values)
  list(values = values, rows = rows, labels = as.character(labels))
}

# Columns are matched to rows by name.
square_input <- function(values, key) {
  if (length(values) == 0) refuse(key, " is empty; give a square matrix of distances")
  labels <- unique(Filter(length, dimnames(values)))
  if (length(labels) > 1 && setequal(labels[[1]], labels[[2]])) {
    values <- values[, match(labels[[1]], labels[[2]]), drop = FALSE]
  } else if (length(labels) > 1) {
    refuse(key, " has other names for its columns than for its rows; give the same to both")
  }
  matrix_input(t(values), nrow(values), if (length(labels) > 0) labels[[1]])
}

as_fasta <- function(sequences, key) {
  rows <- if (is.matrix(sequences)) asplit(unclass(sequences), 1) else unclass(sequences)
  if (!is.list(rows) || is.null(names(rows))) refuse(key, " needs a name for each sequence")
  spell <- function(row) paste(row, collapse = "")
  if (inherits(sequences, "AAbin")) spell <- rawToChar
  if (inherits(sequences, "DNAbin")) {
    symbols <- charToRaw("ACGTRYMKSWBDHVN-?")
    letter_of <- rep(charToRaw("?"), 256)
    letter_of[as.integer(ape::as.DNAbin(rawToChar(symbols, multiple = TRUE))) + 1] <- symbols
    spell <- function(row) rawToChar(letter_of[as.integer(row) + 1L])
  }
  paste0(">", names(rows), "\n", vapply(rows, spell, ""), "\n", collapse = "")
}
