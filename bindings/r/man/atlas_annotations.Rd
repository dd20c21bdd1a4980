\name{atlas_annotations}
\alias{atlas_annotations}
\title{The Annotations of a Tree's Nodes}
\description{
Reads comments such as \samp{[&posterior=0.9]}, which the trees of \code{\link{atlas_read_trees}}
and \code{\link{atlas_summarize}} keep until their edges are changed.
}
\usage{
atlas_annotations(tree)
}
\arguments{
\item{tree}{A \code{phylo}, or a result that holds one.}
}
\value{
A data frame with a row for each node, as \pkg{ape} numbers them, and a column for each key. Values
in braces, such as intervals, make a list column.
}
\examples{
tree <- atlas_read_trees("((a:1,b:1)[&posterior=0.9,range={0.5,2}]:1,c:2);")
atlas_annotations(tree)
}
