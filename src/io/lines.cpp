#include "io/lines.hpp"

#include "io/lexer.hpp"
#include "io/limits.hpp"

namespace treeatlas {

std::vector<TextLine> LineReader::next_batch(std::size_t least) {
  for (;; source_->extend(line_)) {
    std::vector<TextLine> batch;
    std::string_view rest = source_->window();
    std::size_t line = line_;
    for (; !rest.empty() && batch.size() < kRecordsPerBatch; ++line) {
      std::string_view after = rest;
      const std::string_view text = take_line(after);
      // The rest of the line, or the line feed after its CR, may be yet to come.
      if (after.empty() && !source_->exhausted()) break;
      if (!trim(text).empty()) batch.push_back({text, line});
      rest = after;
    }
    const bool is_enough = batch.size() >= least || source_->exhausted();
    if (is_enough || batch.empty()) {
      source_->consume(source_->window().size() - rest.size());
      line_ = line;
    }
    if (is_enough) return batch;
  }
}

}  // namespace treeatlas
