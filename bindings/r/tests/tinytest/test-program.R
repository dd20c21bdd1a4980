# Every command gives the numbers, trees and errors of the program.

program <- file.path(Sys.getenv("TREEATLAS_PREFIX"), "bin", "treeatlas")
if (!nzchar(Sys.getenv("TREEATLAS_PREFIX"))) exit_file("needs TREEATLAS_PREFIX")

folder <- tempfile()
dir.create(folder)
home <- setwd(folder)

# The lines of its output, or of its messages if it fails.
shell <- function(line) {
  status <- system2(program, line, stdout = "out", stderr = "err")
  readLines(if (status == 0) "out" else "err", encoding = "UTF-8")
}
quietly <- function(value) suppressMessages(suppressWarnings(value))
read_tsv <- function(lines, ...) read.delim(text = lines, check.names = FALSE, ...)
tested <- character()

# The paths and formats of the inputs are all that may differ.
expect_same_json <- function(result, json, info) {
  leaves <- function(keys) {
    values <- unlist(keys[setdiff(names(keys), c("command", "verdict"))])
    values[!is.na(values) & !grepl("(^|[.])(file|format)[0-9]*$", names(values))]
  }
  keys <- jsonlite::parse_json(json, simplifyVector = TRUE, simplifyMatrix = FALSE)
  expect_false(anyDuplicated(names(result)) > 0, info = info)
  expect_identical(leaves(result[names(keys)]), leaves(keys), info = info)
  if (length(keys$verdict) > 0) expect_identical(result$verdict, keys$verdict, info = info)
}

expect_same_table <- function(table, lines, info) {
  printed <- read_tsv(lines, colClasses = vapply(table, class, ""), na.strings = character())
  expect_equal(table, printed, tolerance = 1e-15, info = info)
}

expect_same <- function(call, line) {
  tested <<- c(tested, as.character(substitute(call)[[1]]))
  value <- quietly(call)
  if (inherits(value, "dist") || is.matrix(value)) {
    printed <- as.matrix(read_tsv(shell(line), row.names = 1))
    expect_equal(as.matrix(value), printed, tolerance = 1e-15, info = line)
  } else if (is.data.frame(value)) {
    expect_same_table(value, shell(line), line)
  } else if (inherits(value, c("phylo", "multiPhylo"))) {
    atlas_read_trees(value, output = "ours.nwk")
    expect_identical(readLines("ours.nwk"), shell(line), info = line)
  } else if (grepl("^(explore|converge|compare)", line)) {
    shell(paste(line, "--prefix P --redo"))
    expect_same_json(value, readLines("P.json"), line)
    for (name in names(value$tables)) {
      expect_same_table(value$tables[[name]], readLines(paste0("P.", name, ".tsv")), name)
    }
  } else {
    expect_same_json(value, shell(paste(line, "--json")), line)
  }
}

# R's trees come from ape's reader, and the program's from the same files.
shell("simulate coalescent --leaves 7 -n 14 -o a")
shell("simulate coalescent --leaves 7 -n 12 --size 4 --seed 2 -o b")
# Such lengths are exact both as text and in binary, so no reader rounds them.
in_64ths <- function(file) {
  trees <- lapply(ape::read.tree(file), function(tree) {
    times <- ceiling(64 * ape::branching.times(tree)) + rank(ape::branching.times(tree))
    ape::compute.brtime(tree, times / 64)
  })
  ape::write.tree(structure(trees, class = "multiPhylo"), file)
  ape::read.tree(file)
}
a <- in_64ths("a")
b <- in_64ths("b")
both <- list(a = a, b = b)
file.copy(c(atlas_example("wasps"), atlas_example("seasons"), atlas_example("romance")), ".")
wasps <- basename(atlas_example("wasps"))
runs <- "wasps.run1.t.gz wasps.run2.t.gz"
seasons <- ape::read.FASTA("seasons.fasta")
meta <- data.frame(tree = 14:1, side = factor(rep(c("x", "y"), 7)), dose = c(NA, (2:14) / 4))
write.csv(meta, "meta", row.names = FALSE)
shell("dist a -m bhv -o matrix")
shell("extract a --trees 1 -o first")

expect_same(atlas_explore(wasps, thin = 25), paste("explore --thin 25", runs))
expect_same(atlas_explore(list(a = a), "rf", meta = meta), "explore a -m rf --meta meta")
expect_same(atlas_converge(wasps, thin = 10), paste("converge --thin 10", runs))
expect_same(atlas_compare(both, "bhv", replicates = 20), "compare a b -m bhv --replicates 20")
expect_same(atlas_summarize(a, "mcc"), "summarize a --method mcc")
expect_same(atlas_check(both), "check a b")
expect_same(atlas_read_trees(a, positions = c(1, 5:7)), "extract a --trees 1,5-7")
expect_same(atlas_dist(both, "kc", lambda = 1 / 4), "dist a b -m kc --lambda 0.25")
expect_same(atlas_dist(list(a = a), against = list(b = b)), "dist a --against b")
expect_same(atlas_dist(a[1:2], matching = TRUE), "dist a --trees 1,2 --matching")
expect_same(atlas_dist(a[1:2], geodesic = 3), "dist a --trees 1,2 --geodesic 3")
expect_same(
  atlas_cluster(a, c("kmedoids", "ward"), k = 2:4), "cluster a --method kmedoids,ward -k 2-4"
)
expect_same(atlas_map(matrix = atlas_dist(a, "bhv")), "map --matrix matrix")
expect_same(
  atlas_classify(a, meta = meta, by = "side"), "classify a --meta meta --by side --html page"
)
expect_same(atlas_map(matrix = c(named = "matrix")), "map --matrix matrix")
ape::write.tree(a[[1]], "species")
expect_same(
  atlas_support(list(a = a), tree = "species", kind = "genes", branch = 2),
  "support a --tree species --kind genes --branch 2"
)
expect_equal(
  quietly(atlas_support(a, tree = a[[1]]))$tables$branches,
  quietly(atlas_support("a", tree = "species"))$tables$branches
)
expect_same(atlas_clades(both), "clades a b")
expect_same(atlas_weights(both, tip_pattern = "[1-3]|^t(?=[4-7])"),
            "weights a b --tip-pattern '[1-3]|^t(?=[4-7])'")
expect_same(atlas_summarize(a, "quartet"), "summarize a --method quartet")
expect_same(atlas_rogues(both, score = "rbic"), "rogues a b --score rbic")
genes <- paste0("((a:1,", c("b:2):1,c", "c:2):1,b"), ":1,(d:1,e:", c(rep(1, 13), 600), "):1e-6);")
writeLines(genes, "genes")
expect_same(
  atlas_rogues(
    "genes",
    find = "sequences", collapse_length = 0.001, min_taxa = 4, drop_trees = "2"
  ),
  "rogues genes --find sequences --collapse-length 0.001 --min-taxa 4 --drop-trees 2"
)
write.csv(data.frame(chr = "X", pos = 1:14 * 100), "windows", row.names = FALSE)
expect_same(
  atlas_explore("genes", window_file = read.csv("windows")), "explore genes --window-file windows"
)
expect_same(
  atlas_build(list(seasons.fasta = seasons), support = 5), "build seasons.fasta --support 5"
)
writeLines(c("sample,mutation", "a1,m1", "a2,m1", "a2,m2", "b1,m3", "b2,m4"), "calls.csv")
writeLines(c("sample,patient,role", "a1,A,P", "a2,A,M", "b1,B,P", "b2,B,M"), "roles.csv")
expect_same(
  atlas_build("calls.csv", meta = "roles.csv", roles = c("P", "M")),
  "build calls.csv --meta roles.csv --roles P,M"
)
expect_same(
  atlas_build(
    read.delim("romance.tsv"),
    language = "LANGUAGE", meaning = "NUMBER", form = "FORM", distances = TRUE
  ),
  "build romance.tsv --language LANGUAGE --meaning NUMBER --form FORM --distances"
)
expect_same(
  atlas_simulate("mallows", centre = a[[1]], count = 3, seed = 1e15),
  "simulate mallows -n 3 --seed 1000000000000000 --centre first"
)
expect_same(atlas_reliability(mu = 10, replicates = 200), "reliability --mu 10 --replicates 200")
expect_same(
  atlas_audit(c("rf", "cid"), tests = "move-length", scale = 0.1),
  "audit -m rf,cid --tests move-length --scale 0.1"
)
expect_same(atlas_ranked_mean(a), "ranked mean a")
expect_same(atlas_ranked_order(a, reference = 1:6), "ranked order a --reference 1,2,3,4,5,6")
expect_same(atlas_ranked_ball(a), "ranked ball a")
expect_same(atlas_ranked_test(a), "ranked test a")
expect_same(atlas_ranked_plot(both), "ranked plot a b")
expect_same(atlas_ranked_encode(a, matrix = TRUE), "ranked encode a --matrix")
expect_same(atlas_ranked_decode(list(c(1, 2, 3, 2), 1:4)), "ranked decode 1,2,3,2 1,2,3,4")
expect_same(atlas_ranked_enumerate(leaves = 6), "ranked enumerate --leaves 6")
expect_same(atlas_subtrees_cut(a, k = 4, n = 3), "subtrees a -k 4 -n 3")
expect_same(atlas_subtrees_mean(a, k = 4), "subtrees mean a -k 4")
expect_same(atlas_subtrees_seasons(seasons), "subtrees seasons seasons.fasta")
expect_same(
  atlas_subtrees_curve(alignment = seasons, k = 3), "subtrees curve --alignment seasons.fasta -k 3"
)
expect_same(atlas_subtrees_match(a, k = 4:5), "subtrees match a -k 4-5")
expect_same(atlas_subtrees_cluster(a, k = 4), "subtrees cluster a -k 4")
expect_same(atlas_subtrees_classify(both, k = 4, n = 5), "subtrees classify a b -k 4 -n 5")

commands <- jsonlite::parse_json(shell("--describe"), simplifyVector = TRUE)$commands$name
expect_equal(length(unique(tested)), length(commands))

# But for the one `option` that it names, which is an `argument` in R.
expect_same_error <- function(call, line, option = NULL, argument = NULL) {
  ours <- tryCatch(call, atlas_input_error = conditionMessage)
  theirs <- shell(line)
  if (!is.null(option)) theirs <- sub(option, argument, theirs, fixed = TRUE)
  expect_identical(paste("treeatlas: error:", ours), theirs)
}
writeLines("((a,b),(c,d);", "broken")
expect_same_error(atlas_dist("broken"), "dist broken")
expect_same_error(atlas_dist("absent"), "dist absent")
expect_same_error(atlas_dist(a, "cod"), "dist a -m cod")
expect_same_error(atlas_dist(a, burnin = 0.1), "dist a --burnin 0.1", "--burnin", "`burnin`")
expect_same_error(atlas_dist(a, threads = 1.5), "dist a --threads 1.5", "--threads", "`threads`")
expect_same_error(atlas_cluster(a, k = 99), "cluster a -k 99", "-k", "`k`")
expect_same_error(atlas_dist("a", output = "a"), "dist a -o a")
expect_same_error(atlas_ranked_decode(c(1, 5)), "ranked decode 1,5")

setwd(home)
