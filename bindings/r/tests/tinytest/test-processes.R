# Forks and interrupts.

trees <- atlas_simulate("uniform", leaves = 20, count = 200)

# The parent uses its threads before each fork.
for (threads in list(NULL, 2)) {
  work <- function(seed) atlas_cluster(trees, seed = seed, threads = threads)
  expect_identical(lapply(1:3, work), parallel::mclapply(1:3, work, mc.cores = 2))
}

# This takes hours unless it is stopped, and its files are open by the time of its first message.
folder <- tempfile()
dir.create(folder)
endless <- function() {
  atlas_compare(
    atlas_example("wasps"), "bhv",
    thin = 10, replicates = 1e6, prefix = file.path(folder, "P")
  )
}
interrupt_soon <- function(condition) {
  expect_true(length(list.files(folder)) > 0)
  system(paste("(sleep 0.3; kill -INT", Sys.getpid(), ")"), wait = FALSE)
  invokeRestart("muffleMessage")
}
stopped <- tryCatch(withCallingHandlers(endless(), message = interrupt_soon), interrupt = class)
expect_identical(stopped, c("interrupt", "condition"))
expect_identical(list.files(folder), character())

expect_inherits(tryCatch(endless(), message = identity), "atlas_message")
expect_identical(list.files(folder), character())
expect_identical(atlas_check(trees)$trees, 200L)
