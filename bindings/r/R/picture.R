# A tree comes already laid out, in pixels from the top left. It is scaled whole to fit the device,
# text and lines too, so that labels stay apart at any size.

draw_picture <- function(picture, main = NULL, ...) {
  old <- graphics::par(mar = c(0, 0, if (is.null(main)) 0 else 2, 0))
  on.exit(graphics::par(old))
  graphics::plot.new()
  graphics::plot.window(c(0, picture$width), c(picture$height, 0), asp = 1, xaxs = "i", yaxs = "i")
  graphics::title(main = main, ...)
  inches <- abs(diff(graphics::grconvertX(0:1, to = "inches")))
  xs <- split(picture$points$x, as.integer(picture$points$shape))
  ys <- split(picture$points$y, as.integer(picture$points$shape))
  for (i in seq_along(xs)) draw_shape(lapply(picture$shapes, `[[`, i), xs[[i]], ys[[i]], inches)
}

# `inches` is the size of one pixel.
draw_shape <- function(shape, x, y, inches) {
  colour <- grDevices::adjustcolor(shape$colour, shape$opacity)
  width <- 96 * inches
  fill <- function(x, y) {
    border <- if (nzchar(shape$outline)) shape$outline else NA
    graphics::polygon(x, y, col = colour, border = border, lwd = 0.6 * width)
  }
  turn <- seq(0, 2 * pi, length.out = 33)
  # The pdf device rounds a font to whole points, and rounding up could make labels meet.
  points <- max(1, floor(72 * inches * shape$size))
  switch(shape$kind,
    line = graphics::lines(x, y, col = colour, lwd = shape$size * width, lend = 2, ljoin = 1),
    dashes = graphics::lines(x, y, col = colour, lwd = shape$size * width, lty = "dotted"),
    polygon = fill(x, y),
    circle = fill(x + shape$size * cos(turn), y + shape$size * sin(turn)),
    text = graphics::text(
      x, y, shape$text,
      adj = c(shape$adj, 0), font = shape$font, col = colour,
      cex = points / (graphics::par("ps") * graphics::par("cex"))
    )
  )
}
