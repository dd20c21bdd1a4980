# Forks, interrupts and progress.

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

# These pairs take one thread a minute, so progress is reported on any machine.
many <- atlas_simulate("uniform", leaves = 60, count = 4000)
give_up <- function(task, done, total) stop(errorCondition(task, share = done / total))
reported <- tryCatch(atlas_dist(many, threads = 1, progress = give_up), error = identity)
expect_true(nzchar(conditionMessage(reported)) && reported$share < 1)

# A bar is drawn, and is wiped however the call ends.
screen <- tempfile()
utils::capture.output(type = "message", file = screen, {
  once_drawn <- "(for i in $(seq 600); do sleep 0.1; [ -s '%s' ] && kill -INT %d && break; done)"
  system(sprintf(once_drawn, screen, Sys.getpid()), wait = FALSE)
  stopped <- tryCatch(atlas_dist(many, threads = 1, progress = TRUE), interrupt = class)
})
expect_true(grepl("\\] +[0-9]+%\r +\r$", readChar(screen, 1e6)))
expect_error(atlas_dist(trees, progress = "yes"), "progress must be TRUE or FALSE")
