# The manual's blocks of R run in order, and each line with a comment "#> VALUE" gives that value.

run_blocks <- function(lines) {
  fences <- matrix(grep("^```", lines), 2)
  blocks <- fences[, lines[fences[1, ]] == "```r", drop = FALSE]
  code <- lines[unlist(Map(seq, blocks[1, ] + 1, blocks[2, ] - 1))]
  code <- sub("^(.*) #> (.*)$", "expect_equal(\\1, \\2)", code)
  expect_true(sum(startsWith(code, "expect_equal")) > 3)

  folder <- tempfile()
  dir.create(folder)
  home <- setwd(folder)
  on.exit(setwd(home))
  grDevices::pdf(NULL)
  suppressMessages(eval(parse(text = code)))
  grDevices::dev.off()
}

lines <- readLines(system.file("manual", "r.md", package = "treeatlas"), encoding = "UTF-8")
run_blocks(lines)
run_blocks(readLines("released.md"))

# Its table of other packages' calls names only our functions and their arguments.
rows <- grep("^\\|", lines, value = TRUE)
for (text in unlist(regmatches(rows, gregexpr("(?<=`)atlas_\\w+\\([^`]*", rows, perl = TRUE)))) {
  call <- str2lang(text)
  while (!startsWith(deparse(call[[1]]), "atlas_")) call <- call[[2]]
  expect_true(all(names(call) %in% c("", names(formals(eval(call[[1]]))))), info = text)
}
