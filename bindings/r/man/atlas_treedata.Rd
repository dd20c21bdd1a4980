\name{atlas_treedata}
\alias{atlas_treedata}
\title{A Tree for ggtree}
\description{
Joins a tree to its \code{\link{atlas_annotations}}, as the \code{treedata} that \pkg{ggtree} draws.
It needs the package \pkg{tidytree}, which comes with \pkg{ggtree}. \code{ggtree(result)} and
\code{as.treedata(result)} call it.
}
\usage{
atlas_treedata(tree)
}
\arguments{
\item{tree}{A \code{phylo}, a \code{multiPhylo}, or a result that holds trees.}
}
\value{
A \code{treedata}, or for several trees a \code{treedataList}. After \code{\link{atlas_support}}, it
also has the columns of the table of branches. As in \pkg{treeio}, the key
\code{height_95\%_HPD} is the column \code{height_0.95_HPD}. A key that \pkg{ggtree} needs for a
column of its own gets a prefix: \code{branch} is \code{atlas_branch}.
}
\examples{
if (requireNamespace("tidytree", quietly = TRUE)) {
  atlas_treedata(atlas_summarize(atlas_example("outbreak"), "mcc"))
}
}
