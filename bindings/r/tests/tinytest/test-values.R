# Options, matrices, sequences and results.

refused <- function(call, pattern) expect_error(call, pattern, class = "atlas_input_error")
trees <- atlas_simulate("coalescent", leaves = 8, count = 20)

refused(atlas_dist(trees, rooted = NA), "rooted must be TRUE or FALSE")
refused(atlas_dist(trees, c("rf", "cid")), "one value")
refused(atlas_read_trees(trees, name = character()), "leave it NULL")
refused(atlas_dist(NA_character_), "no NA")
refused(atlas_explore(trees, meta = data.frame(a = I(list(1, 2)))), "column 'a'")

# Every form of a matrix is the same matrix, and its faults keep their places.
distances <- atlas_dist(trees, "bhv")
square <- as.matrix(distances)
coordinates <- function(matrix) atlas_map(matrix = matrix)$tables$coordinates
for (form in list(square, square[, 20:1], unname(square), as.data.frame(square))) {
  expect_identical(coordinates(form), coordinates(distances))
}
refused(coordinates(replace(square, cbind(2, 5), -1)), "from '2' to '5'")
refused(coordinates(unname(square[, -1])), "square")
refused(coordinates(square[0, 0]), "empty")
refused(coordinates(square[1:3, 4:6]), "other names")

# Sequences give ape's distances.
data(woodmouse, package = "ape", envir = environment())
jukes_cantor <- as.vector(ape::dist.dna(woodmouse, "JC69", pairwise.deletion = TRUE))
for (form in list(woodmouse, as.list(woodmouse), as.character(woodmouse))) {
  expect_equal(as.vector(atlas_build(form, distances = TRUE)), jukes_cantor)
}
expect_identical(atlas_check(atlas_build(woodmouse, bootstrap = 3))$trees, 3L)

# Row names join, in any order.
arms <- data.frame(arm = rep(c("x", "y"), c(8, 12)), row.names = paste0("g", 20:1))
named <- setNames(trees, paste0("g", 1:20))
groups <- suppressMessages(atlas_compare(named, meta = arms, by = "arm", replicates = 10))
expect_identical(groups$groups$name, c("y", "x"))

# Results are plain data, and write nothing unasked.
folder <- tempfile()
dir.create(folder)
home <- setwd(folder)
found <- atlas_explore(trees, "bhv")
expect_identical(list.files(), character())
expect_identical(unserialize(serialize(found, NULL)), found)
expect_true(is.integer(found$outliers))
expect_inherits(ape::as.phylo(atlas_summarize(trees)), "phylo")
expect_identical(nrow(as.data.frame(found)), 20L)
expect_stdout(print(found), "^20 rooted trees of 8 taxa")
refused(atlas_page(found), "page = TRUE")
atlas_page(atlas_explore(trees, prefix = "P", page = TRUE), "again.html", open = FALSE)
expect_identical(readLines("again.html"), readLines("P.html"))
expect_null(atlas_dist(trees, "bhv", output = "d.npy"))
expect_identical(coordinates("d.npy"), coordinates(distances))

# Every figure is drawn, with its title and within the frame.
runs <- suppressMessages(atlas_converge(atlas_example("wasps"), thin = 20))
for (figure in c(found$figures, groups$figures, runs$figures)) {
  grDevices::pdf("figure.pdf", compress = FALSE, useKerning = FALSE)
  expect_silent(plot(figure, main = "Given title"))
  x <- unlist(lapply(figure$series, `[[`, "x"))
  expect_true(all(x >= graphics::par("usr")[1] & x <= graphics::par("usr")[2], na.rm = TRUE))
  grDevices::dev.off()
  expect_true(any(grepl("Given title", readLines("figure.pdf"), useBytes = TRUE)))
}
outbreak <- atlas_example("outbreak")
best <- suppressMessages(atlas_summarize(outbreak, pies = "region", figure = "t.svg"))
expect_identical(strsplit(best$figures$tree$svg, "\n")[[1]], readLines("t.svg"))
grDevices::pdf("figure.pdf", compress = FALSE, useKerning = FALSE)
expect_silent(plot(best))
grDevices::dev.off()
for (words in c("Highlands", substr(best$phylo$tip.label[1], 1, 8))) {
  expect_true(any(grepl(words, readLines("figure.pdf"), fixed = TRUE, useBytes = TRUE)))
}
refused(plot(found, "absent"), "one of map")
refused(plot(atlas_check(trees)), "no figure")
setwd(home)
