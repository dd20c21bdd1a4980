#include "io/statements.hpp"

#include <fmt/core.h>

#include <cstring>

#include "io/lexer.hpp"
#include "io/limits.hpp"

namespace treeatlas {

std::size_t Statement::line_of(std::string_view part) const {
  return line + count_line_ends({text.data(), part.data()});
}

std::size_t StatementReader::next_mark(std::string_view text, std::size_t at) const {
  static constexpr ByteSet kMarks(";'\"#[");
  const bool has_comments = brackets_ == Brackets::kAreComments;
  const std::string_view near = text.substr(at, kNearBytes);
  if (const std::size_t gap = kMarks.before(near).size(); has_comments && gap < near.size())
    return at + gap;
  // The window ends in a NUL, and strcspn is the fastest search for any of several bytes.
  return at + std::strcspn(text.data() + at, has_comments ? ";'\"#[" : ";'\"");
}

std::size_t StatementReader::find_end(std::string_view text) {
  for (std::size_t at = searched_;;) {
    at = next_mark(text, at);
    if (at >= text.size()) return std::string_view::npos;
    searched_ = at;
    const std::string_view rest = text.substr(at);
    const char before = at == 0 ? '\n' : text[at - 1];
    std::size_t length = 1;
    if (rest.front() == ';') return at;
    if (rest.front() == '[') {
      length = comment_length(rest);
    } else if (rest.front() == '#') {
      const bool is_remark = (before == '\n' || before == '\r') && !starts_with_nexus(rest);
      if (is_remark) length = first_line(rest).size();
    } else if (starts_word_after(before)) {
      length = quoted_length(rest);
    }
    if (length == std::string_view::npos) return at;
    at += length;
  }
}

/// A running chain can stop inside a comment, but then nothing whole comes after it.
void StatementReader::check_unterminated(const Statement& last, std::size_t open) const {
  if (open == std::string_view::npos) return;
  const std::string_view swallowed = trim(last.text.substr(open));
  if (count_line_ends(swallowed) == 0 && !swallowed.ends_with(';')) return;
  throw InputError({source_->name(), last.line_of(swallowed)},
                   fmt::format("the {} at {} is never closed; close it, or delete the damaged line",
                               swallowed.front() == '[' ? "comment" : "quote", excerpt(swallowed)));
}

std::vector<Statement> StatementReader::next_batch() {
  std::vector<Statement> batch;
  while (batch.size() < kRecordsPerBatch) {
    const std::string_view text = source_->window();
    const bool may_end = source_->exhausted() || text.find(';') != std::string_view::npos;
    const std::size_t end = may_end && !text.empty() ? find_end(text) : std::string_view::npos;
    if (end != std::string_view::npos && text[end] == ';') {
      batch.push_back({text.substr(0, end), line_});
      line_ += count_line_ends(batch.back().text);
      source_->consume(end + 1);
      searched_ = 0;
    } else if (!batch.empty()) {
      return batch;
    } else if (!source_->exhausted()) {
      source_->extend(line_);
    } else {
      source_->consume(text.size());
      const std::size_t first_line = line_;
      line_ += count_line_ends(text) - (text.ends_with('\n') || text.ends_with('\r') ? 1 : 0);
      if (trim(text).empty()) return batch;
      batch.push_back({text, first_line, false});
      check_unterminated(batch.back(), end);
      return batch;
    }
  }
  return batch;
}

}  // namespace treeatlas
