# The examples of the commands' help pages. cmake/generate/r_api.py cuts them at the headings.

## atlas_explore
found <- atlas_explore(atlas_example("wasps"), thin = 10)
found
found$clusters$k
head(found$tables$trees)
plot(found)

## atlas_converge
runs <- atlas_converge(atlas_example("wasps"), thin = 5)
runs$converged
runs$runs$frechet_ess
plot(runs)

## atlas_compare
small <- atlas_simulate("coalescent", leaves = 8, count = 15, size = 1)
large <- atlas_simulate("coalescent", leaves = 8, count = 15, size = 5, seed = 2)
atlas_compare(list(small = small, large = large), "genealogy", replicates = 50)

## atlas_summarize
best <- atlas_summarize(atlas_example("wasps"), "mcc", pooled = TRUE)
plot(best)
plot(atlas_summarize(atlas_example("outbreak"), pies = "region"))
tail(atlas_annotations(best))

## atlas_support
species <- ape::read.tree(text = "((a,b),c,(d,e));")
genes <- ape::read.tree(text = rep(c("((a,b),c,(d,e));", "((a,c),b,(d,e));"), c(14, 6)))
scored <- atlas_support(genes, tree = species)
scored
scored$tables$branches[c("clade", "concordance", "rival1", "local_posterior")]
plot(scored)

## atlas_check
atlas_check(atlas_example("wasps"))

## atlas_read_trees
trees <- atlas_read_trees(atlas_example("wasps"), burnin = "25%", thin = 10)
trees
atlas_read_trees(trees, positions = 1:3, output = tempfile(fileext = ".nex"))

## atlas_dist
trees <- ape::rmtree(5, 12)
atlas_dist(trees)
atlas_dist(trees, "quartet", against = trees[[1]])
atlas_dist(c("((a,b),c,(d,e));", "((a,c),b,(d,e));"), matching = TRUE)

## atlas_cluster
trees <- atlas_read_trees(atlas_example("wasps"), burnin = "25%", thin = 20)
clusters <- atlas_cluster(matrix = atlas_dist(trees, "quartet"), k = 2:6)
clusters$k
head(as.data.frame(clusters))

## atlas_map
map <- atlas_map(atlas_example("wasps"), "sammon", thin = 20)
map$trustworthiness
plot(map)

## atlas_classify
small <- atlas_simulate("coalescent", leaves = 8, count = 15, size = 1)
large <- atlas_simulate("coalescent", leaves = 8, count = 15, size = 5, seed = 2)
atlas_classify(list(small = small, large = large), "genealogy", predict = large[1:2])

## atlas_clades
as.data.frame(atlas_clades(atlas_example("wasps"), top = 3))

## atlas_rogues
found <- atlas_rogues(atlas_example("wasps"), score = "rbic", thin = 10)
found
head(found$tables$places)
plot(found)

## atlas_weights
genes <- ape::read.tree(text = c("((A_1,B_1),(A_2,C_1),D_1);", "((A_1,A_2),B_1,(C_1,D_1));"))
as.data.frame(atlas_weights(genes, tip_pattern = "^[^_]+"))
atlas_summarize(genes, method = "quartet", tip_pattern = "^[^_]+")

## atlas_build
data(woodmouse, package = "ape")
plot(atlas_build(woodmouse, support = 20), show.node.label = TRUE)
words <- read.delim(atlas_example("romance"))
atlas_build(words, language = "LANGUAGE", meaning = "NUMBER", form = "FORM", distances = TRUE)

## atlas_simulate
atlas_simulate("coalescent", leaves = 10, count = 3)

## atlas_reliability
atlas_reliability(mu = 10, leaves = 3, replicates = 200)$p_wrong
genetic <- atlas_simulate("wright-fisher", leaves = 8, population = 200, mu = 50, distances = TRUE)
atlas_reliability(genetic, replicates = 200)

## atlas_audit
as.data.frame(atlas_audit(c("rf", "cid"), tests = "move-length", scale = 0.1))

## atlas_ranked_mean
centre <- atlas_ranked_mean(model = "kingman", leaves = 10)
centre$energy
plot(centre)

## atlas_ranked_order
atlas_ranked_order(atlas_simulate("coalescent", leaves = 6, count = 10))

## atlas_ranked_ball
atlas_ranked_ball(atlas_simulate("coalescent", leaves = 8, count = 30), level = 0.9)

## atlas_ranked_test
atlas_ranked_test(atlas_simulate("blum-francois", leaves = 6, beta = -0.9, count = 200))

## atlas_ranked_plot
shapes <- atlas_ranked_plot(atlas_simulate("coalescent", leaves = 8, count = 30))
atlas_page(shapes)

## atlas_ranked_encode
atlas_ranked_encode(ape::rcoal(5), matrix = TRUE)

## atlas_ranked_decode
plot(atlas_ranked_decode(c(1, 2, 3, 2)))

## atlas_ranked_enumerate
atlas_ranked_enumerate(leaves = 5)

## atlas_subtrees_cut
tree <- ape::rtree(10)
atlas_subtrees_cut(tree, k = 4, n = 20)
atlas_subtrees_cut(tree, leaves = c("t1", "t2", "t3", "t4"))

## atlas_subtrees_mean
atlas_subtrees_mean(ape::rmtree(2, 8), k = 4)

## atlas_subtrees_seasons
as.data.frame(atlas_subtrees_seasons(atlas_example("seasons")))

## atlas_subtrees_curve
atlas_subtrees_curve(alignment = atlas_example("seasons"), k = 3, steps = 2)

## atlas_subtrees_match
atlas_subtrees_match(ape::rmtree(2, 7), k = 4:5)

## atlas_subtrees_cluster
atlas_subtrees_cluster(ape::rmtree(4, 7), k = 4, clusters = 2)

## atlas_subtrees_classify
small <- atlas_simulate("coalescent", leaves = 6, count = 6, size = 1)
large <- atlas_simulate("coalescent", leaves = 6, count = 6, size = 5, seed = 2)
atlas_subtrees_classify(list(small = small, large = large), k = 4)
