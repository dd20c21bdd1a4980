# Messages name arguments, and the user's own names stay as they are.

apart <- c("((a,b),c,(d,e));", "((a,b),c,(d,f));")
expect_error(atlas_dist(apart), "add `shared_taxa = TRUE`", fixed = TRUE)
expect_error(atlas_dist(apart, "rf", lambda = 0.5), "`lambda` is for", fixed = TRUE)
expect_error(atlas_dist("my --thin trees.nwk"), "my --thin trees.nwk: ", fixed = TRUE)
expect_message(atlas_summarize(atlas_example("outbreak")), "`burnin` changes that", fixed = TRUE)

# A tag is no part of a name, as in a file. What was in quotes there stays whole.
text <- "((Ash{Test}:1,Elm:1)#1:1,Fir#2:1,Oak:1);"
tagged <- atlas_read_trees(ape::read.tree(text = text))
expect_identical(tagged$tip.label, c("Ash", "Elm", "Fir", "Oak"))
expect_identical(atlas_annotations(tagged), atlas_annotations(atlas_read_trees(text)))
quoted <- atlas_read_trees("('Ash{Test}',Elm,Fir);")
expect_identical(atlas_read_trees(quoted)$tip.label[1], "Ash{Test}")
