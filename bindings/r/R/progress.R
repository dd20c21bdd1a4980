# A bar on the console, which goes when its task ends.

progress_bar <- function() {
  shown <- ""
  function(task, done, total) {
    line <- ""
    if (done < total) {
      marks <- strrep("#", (30 * done) %/% total)
      line <- sprintf("%-18s [%-30s] %3.0f%%", task, marks, (100 * done) %/% total)
    }
    if (!nzchar(line) && !nzchar(shown)) return(invisible())
    # RStudio knows no escape sequence that clears a line, so spaces do that.
    padding <- strrep(" ", max(nchar(shown) - nchar(line), 0))
    cat("\r", line, padding, if (!nzchar(line)) "\r", sep = "", file = stderr())
    shown <<- line
  }
}
