\name{atlas_result}
\alias{atlas_result}
\alias{print.atlas_result}
\alias{plot.atlas_result}
\alias{as.data.frame.atlas_result}
\alias{as.phylo.atlas_result}
\alias{print.atlas_figure}
\alias{plot.atlas_figure}
\alias{atlas_page}
\title{The Result of an Analysis}
\description{
A plain list, which can be saved. It has \code{verdict}, the findings in words; each key of the
command's JSON, with \code{NA} for null; and whichever of these the command makes:
\describe{
\item{\code{tables}}{Data frames. \code{as.data.frame} gives the first.}
\item{\code{phylo}}{A \code{phylo}, or a \code{multiPhylo} if there are several trees.
\code{as.phylo} gives it too.}
\item{\code{figures}}{The points and lines of each figure. That of a tree is scaled to fit the
device, and also has \code{svg}, the text of its file.}
\item{\code{page}}{With \code{page = TRUE}, the interactive report as HTML, of about 3 MB or more.}
}
\code{plot} draws a figure, or failing that the map or the trees. \code{atlas_page} writes the page.
}
\usage{
\method{print}{atlas_result}(x, ...)
\method{plot}{atlas_result}(x, figure = 1, ...)
\method{plot}{atlas_figure}(x, legend = "auto", ...)
\method{as.data.frame}{atlas_result}(x, ...)
\method{as.phylo}{atlas_result}(x, ...)
atlas_page(result, file = tempfile(fileext = ".html"), open = interactive())
}
\arguments{
\item{x, result}{A result, or for \code{plot} one of its figures.}
\item{figure}{The name or number of a figure.}
\item{legend}{Its place, as for \code{\link{legend}}, or \code{NULL} for none. By default,
the emptiest corner.}
\item{...}{For the \code{plot} or \code{print} method beneath.}
\item{file}{Where to write the page.}
\item{open}{Whether to open it in a browser.}
}
\value{\code{atlas_page} returns the file's path, invisibly.}
\examples{
found <- atlas_explore(atlas_example("wasps"), thin = 20, page = TRUE)
names(found$figures)
plot(found, 2)
atlas_page(found)
}
