#include "commands/guide.hpp"

#include <algorithm>
#include <array>
#include <iterator>

namespace treeatlas::commands {
namespace {

constexpr auto kTopics = std::to_array<Topic>({
    {"What is in my trees?", "explore check extract"},
    {"Which tree should I publish, and can I trust it?", "converge summarize support rogues"},
    {"Do groups of trees differ, and where?", "compare clades classify weights"},
    {"How far apart are the trees?", "dist cluster map"},
    {"How do I get trees?", "build simulate"},
    {"What if each tree has taxa of its own?", "ranked subtrees"},
    {"Can I trust the method?", "reliability audit"},
});

constexpr auto kExamples = std::to_array<Example>({
    {"explore", "Find conflicts, clusters, rogues and outliers, and write the report genes.html",
     "genes.nwk --prefix genes"},
    {"explore", "Look at a posterior, less the first quarter of each run",
     "run1.t run2.t --burnin 25% --prefix posterior"},
    {"converge", "Judge two MCMC runs, and write the report runs.html",
     "run1.t run2.t --prefix runs"},
    {"compare", "Compare the trees of two files, and write the report pair.html",
     "north.nwk island.nwk --prefix pair"},
    {"compare", "Compare groups that a column of a sheet names",
     "genes.nwk --meta genes.tsv --by chromosome --prefix chromosomes"},
    {"summarize", "Write a posterior's maximum clade credibility tree for FigTree, and draw it",
     "dated.trees --method mcc -o best.nex --figure best.svg"},
    {"summarize", "Estimate a species tree from gene trees",
     "genes.nwk --method quartet -o median.nwk"},
    {"support", "Say which branches of a species tree the genes dispute, and draw them",
     "genes.nwk --tree species.nwk --figure pies.svg"},
    {"support", "Label a tree with its transfer bootstrap supports",
     "bootstraps.nwk --tree best.nwk --label transfer -o labelled.nwk"},
    {"check", "Count the trees and taxa, and find faults, before any analysis", "run1.t run2.t"},
    {"extract", "Drop the burn-in, and keep every tenth tree",
     "run1.t --burnin 25% --thin 10 -o sample.nwk"},
    {"extract", "Write some of the trees as NEXUS", "run1.t --trees 1,5-10,last -o some.nex"},
    {"dist", "Write the Robinson-Foulds distance of every pair",
     "genes.nwk -m rf -o distances.tsv"},
    {"dist", "Measure each gene tree against a species tree",
     "genes.nwk --against species.nwk --shared-taxa --normalize"},
    {"cluster", "Try every method, and choose the number of clusters",
     "genes.nwk --method all -k best -o clusters.tsv"},
    {"map", "Write two coordinates for each tree", "genes.nwk -o coordinates.tsv"},
    {"classify", "Learn the groups of two files, and place the trees of a third",
     "north.nwk island.nwk --predict new.nwk"},
    {"clades", "List the clades on which two runs differ", "run1.t run2.t"},
    {"clades", "Give the probability of one clade", "run1.t run2.t --clade Andricus,Biorhiza"},
    {"rogues", "Name the taxa that wander, and write the trees without them",
     "bootstraps.nwk -o cleaned.nwk"},
    {"rogues", "List the sequences that are misplaced in single gene trees",
     "genes.nwk --write cells"},
    {"weights", "Weigh the topologies of species whose tips are named as in Homo_12",
     "windows.nwk --tip-pattern '^[^_]+'"},
    {"build", "Join an alignment's sequences, with supports from 100 bootstraps",
     "alignment.fasta --support 100 -o tree.nwk"},
    {"build", "Make a tree for each patient from a table of mutations",
     "calls.maf --meta samples.tsv -o patients.tsv"},
    {"simulate", "Draw 100 genealogies of 20 leaves",
     "coalescent --leaves 20 -n 100 -o genealogies.nwk"},
    {"reliability", "Say how often a tree built from these distances would be wrong", "matrix.tsv"},
    {"reliability", "Ask the same before there are data", "--mu 10 --leaves 20"},
    {"audit", "Set two metrics against each other, on a tenth of the usual trees",
     "-m cid,rf --tests move-length --scale 0.1"},
    {"ranked mean", "Find the shape that is nearest to those of dated trees", "north.nwk"},
    {"ranked order", "Sort dated trees by their balance", "north.nwk -o order.tsv"},
    {"ranked ball", "Find the ball that holds nine tenths of the shapes", "north.nwk --level 0.9"},
    {"ranked test", "Test dated trees against the coalescent", "island.nwk"},
    {"ranked plot", "Set two samples beside the coalescent",
     "north.nwk island.nwk --model kingman -o shapes.html"},
    {"ranked encode", "Write a row for each dated tree", "north.nwk -o codes.tsv"},
    {"ranked decode", "Write the tree that a code stands for", "1,2,3,2"},
    {"ranked enumerate", "List the shapes of six leaves", "--leaves 6"},
    {"subtrees cut", "Draw 100 subtrees of four leaves", "species.nwk -k 4 -n 100 -o quartets.nwk"},
    {"subtrees mean", "Summarize each tree by its subtrees of four leaves", "north.nwk -k 4"},
    {"subtrees seasons", "Measure each window of an alignment whose names end in years",
     "seasons.fasta -o variances.tsv"},
    {"subtrees curve", "Follow an alignment's windows through tree space",
     "--alignment seasons.fasta -k 3 --steps 2"},
    {"subtrees match", "Compare trees by 50 subtrees of each size from three to five",
     "north.nwk -k 3-5 -n 50"},
    {"subtrees cluster", "Put the trees in two clusters by their subtrees",
     "north.nwk island.nwk -k 4 -n 50 --clusters 2"},
    {"subtrees classify", "Say how well subtrees tell the trees of two files apart",
     "north.nwk island.nwk -k 4 -n 50"},
});

}  // namespace

std::span<const Topic> topics() { return kTopics; }

std::vector<Example> examples_of(std::string_view command) {
  std::vector<Example> found;
  std::ranges::copy_if(kExamples, std::back_inserter(found),
                       [command](const Example& example) { return example.command == command; });
  return found;
}

}  // namespace treeatlas::commands
