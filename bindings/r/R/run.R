# Every command's function, in the generated R/commands.R, ends here.

refuse <- function(...) {
  stop(errorCondition(paste0(...), class = "atlas_input_error"))
}

notify <- function(text, is_warning) {
  if (is_warning) {
    warning(warningCondition(text, class = "atlas_warning"))
  } else {
    message(structure(
      list(message = paste0(text, "\n")),
      class = c("atlas_message", "message", "condition")
    ))
  }
}

as_flag <- function(value, key) {
  if (!isTRUE(value) && !isFALSE(value)) refuse(key, " must be TRUE or FALSE")
  if (value) TRUE
}

as_values <- function(value, key) {
  if (!is.atomic(value) || length(value) == 0 || anyNA(value)) {
    refuse(key, " needs numbers or text, with no NA; leave it NULL for the default")
  }
  if (is.numeric(value)) as.double(value) else as.character(value)
}

as_path <- function(value, key) path.expand(as.character(as_values(value, key)))

# 2:6 is the range "2-6".
as_range <- function(value, key) {
  value <- as_values(value, key)
  is_range <- is.numeric(value) && length(value) > 1 && all(diff(value) == 1)
  if (is_range) paste(range(value), collapse = "-") else value
}

# A vector of numbers is one code, and a list holds several.
as_codes <- function(value, key) {
  if (is.numeric(value)) value <- list(value)
  as_values(vapply(value, paste, "", collapse = ","), key)
}

call_library <- function(command, options, page, progress) {
  if (is.function(progress) || is.null(as_flag(progress, "progress"))) {
    report <- if (is.function(progress)) progress
    return(.Call("cpp_run", command, options, page, notify, report, PACKAGE = "treeatlas"))
  }
  bar <- progress_bar()
  clear <- function() bar("", 1, 1)
  on.exit(clear())
  notify_below_bar <- function(...) {
    clear()
    notify(...)
  }
  .Call("cpp_run", command, options, page, notify_below_bar, bar, PACKAGE = "treeatlas")
}

# `arguments` and `converters` both go by the options' keys.
run_command <- function(command, arguments, converters, progress, page = FALSE) {
  options <- list()
  for (key in names(arguments)) {
    if (!is.null(arguments[[key]])) options[[key]] <- converters[[key]](arguments[[key]], key)
  }
  answer <- call_library(command, options, as_flag(page, "page"), progress)
  if (is.null(answer)) return(invisible())
  if (inherits(answer, "refusal")) refuse(answer$message)
  if (inherits(answer, "atlas_result")) return(with_json_keys(answer))
  if (is.matrix(answer)) t(answer) else answer
}

atlas_example <- function(name) {
  folder <- system.file("extdata", package = "treeatlas")
  files <- list.files(folder)
  found <- files[startsWith(files, name)]
  if (length(found) == 0) refuse("there is no example '", name, "'; there are ", toString(files))
  file.path(folder, found)
}
