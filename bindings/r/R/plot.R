# The library describes each figure, and base graphics draw it.

plot.atlas_result <- function(x, figure = 1, ...) {
  figures <- x[["figures"]]
  if (length(figures) > 0) {
    if (length(figure) != 1 || is.null(figures[figure][[1]])) {
      refuse("figure must be one of ", toString(names(figures)), ", or its number")
    }
    plot(figures[[figure]], ...)
  } else if (!is.null(x[["tables"]][["coordinates"]])) {
    axes <- x$tables$coordinates[startsWith(names(x$tables$coordinates), "axis")]
    if (ncol(axes) == 1) graphics::stripchart(axes, ...) else plot(axes[1:2], asp = 1, ...)
  } else if (!is.null(x[["phylo"]])) {
    plot(x$phylo, ...)
  } else {
    hint <- if (!is.null(x[["page"]])) "; atlas_page shows its page"
    refuse("this result has no figure, map or tree to plot", hint)
  }
  invisible(x)
}

print.atlas_figure <- function(x, ...) {
  writeLines(strwrap(c(x$title, x$caption)))
  invisible(x)
}

plot.atlas_figure <- function(x, legend = "auto", ...) {
  if (!is.null(x[["picture"]])) {
    draw_picture(x$picture, ...)
    return(invisible(x))
  }
  extent <- function(axis) {
    values <- coordinates_of(x, axis)
    if (!any(is.finite(values))) values <- 0:1
    grDevices::extendrange(r = range(values, finite = TRUE), f = if (nrow(x$notes) > 0) 0.12 else 0)
  }
  frame <- list(
    x = extent("x"), y = extent("y"), type = "n", main = x$title, xlab = x$x_title,
    ylab = x$y_title, axes = nzchar(x$x_title), asp = if (x$one_scale) 1 else NA
  )
  do.call(plot, utils::modifyList(frame, list(...)))
  lapply(x$series, draw_series)
  if (nrow(x$notes) > 0) {
    graphics::text(x$notes$x, x$notes$y, x$notes$text, pos = 1 + 2 * x$notes$above, xpd = TRUE)
  }
  named <- Filter(function(series) nzchar(series$name), x$series)
  if (length(named) > 0 && !is.null(legend)) {
    if (identical(legend, "auto")) legend <- emptiest_corner(x)
    graphics::legend(
      legend, legend = vapply(named, `[[`, "", "name"), pch = vapply(named, symbol_of, 0),
      col = vapply(named, function(series) colours_of(series)[1], ""), bty = "n", cex = 0.8
    )
  }
  invisible(x)
}

coordinates_of <- function(figure, axis) unlist(lapply(figure$series, `[[`, axis))

emptiest_corner <- function(figure) {
  x <- graphics::grconvertX(coordinates_of(figure, "x"), to = "npc")
  y <- graphics::grconvertY(coordinates_of(figure, "y"), to = "npc")
  near <- cbind(
    topright = x > 0.7 & y > 0.8, topleft = x < 0.3 & y > 0.8,
    bottomright = x > 0.7 & y < 0.2, bottomleft = x < 0.3 & y < 0.2
  )
  names(which.min(colSums(near, na.rm = TRUE)))
}

colours_of <- function(series) {
  if (length(series$shades) == 0) return(series$colour)
  grDevices::hcl.colors(101, "viridis")[round(100 * pmin(pmax(series$shades, 0), 1)) + 1]
}

symbol_of <- function(series) {
  switch(series$kind, stars = 8, crosses = 4, c(16, 18, 17)[min(series$symbol, 3)])
}

draw_series <- function(series) {
  pixels_in_symbol <- 7
  faded <- function(colours) grDevices::adjustcolor(colours, series$opacity)
  colour <- faded(series$colour)
  switch(series$kind,
    line = graphics::lines(series$x, series$y, col = colour),
    dashes = graphics::lines(series$x, series$y, col = colour, lty = "dashed"),
    area = graphics::polygon(series$x, series$y, col = colour, border = colour)
  )
  if (length(series$sizes) > 0) {
    graphics::points(
      series$x, series$y,
      pch = symbol_of(series), col = faded(colours_of(series)),
      cex = series$sizes / pixels_in_symbol
    )
  }
}
