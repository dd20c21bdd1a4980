# With TREEATLAS_PREFIX set, the tests also compare the package with the program installed there.
library(treeatlas)
results <- tinytest::run_test_dir("tinytest", verbose = 1, color = FALSE)
print(results)
stopifnot(length(results) > 0, tinytest::all_pass(results))
