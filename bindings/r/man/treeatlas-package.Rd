\name{treeatlas-package}
\alias{treeatlas-package}
\alias{treeatlas}
\alias{atlas_example}
\title{Statistics of Sets of Phylogenetic Trees}
\description{
Each command of the \command{treeatlas} program is a function here, with the same numbers. Start with \code{\link{atlas_explore}}, \code{\link{atlas_converge}},
\code{\link{atlas_compare}}, \code{\link{atlas_summarize}} or \code{\link{atlas_dist}}.
The manual is in the folder \code{system.file("manual", package = "treeatlas")}.

\code{atlas_example} gives the paths of the example files.
}
\usage{
atlas_example(name)
}
\arguments{
\item{name}{\code{"wasps"} (two MrBayes runs), \code{"romance"} (a toy word list) or
\code{"seasons"} (a made-up dated alignment).}
}
\section{Inputs}{
\describe{
\item{Trees}{A \code{phylo}; a \code{multiPhylo} or a list of \code{phylo}; paths; Newick strings; a
data frame with a column of them; or a result that holds trees. In a list of those, each element
stands for a file, and so for a run or a group, and goes by its name. A tree's \code{weight}
element, if it has one, is its weight.}
\item{Tables}{A data frame or a path. Rows join trees by name, which may be a row name, and never by
order.}
\item{Distances}{A \code{dist}, a matrix, a data frame or a path.}
\item{Sequences}{A \code{DNAbin}, an \code{AAbin}, a matrix of letters or a path.}
}
Trees with names such as \code{gen.100} or \code{STATE_100} are an MCMC trace, and lose its usual
burn-in with a message. If you have dropped it already, give \code{burnin = 0}; trees from
\code{\link{atlas_read_trees}} remember by themselves.
}
\section{Conditions}{
Bad input is an error of class \code{atlas_input_error}. Warnings have class \code{atlas_warning},
and messages \code{atlas_message}.
}
\section{Progress}{
A long call shows a bar in an interactive session. \code{progress} or
\code{options(treeatlas.progress)} turns it on or off, or is a function to call with a task's name,
how much of it is done and how much there is.
}
\section{Threads and chance}{
Every core is used, unless \code{threads} or \code{options(treeatlas.threads)} says otherwise; in a
worker of \code{\link[parallel]{mclapply}}, one is. Anything random follows \code{seed}, and not
\code{\link{set.seed}}.
}
\examples{
atlas_check(atlas_example("wasps"))
tryCatch(atlas_dist("((a,b),(a,c));"), atlas_input_error = conditionMessage)
}
\keyword{package}
