#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace treeatlas {

struct Annotation {
  std::string_view key;
  /// As written, with any quotes or braces.
  std::string_view value;
};

/// Appends the annotations of comments such as [&rate=0.5,range={1,2}] and [&&NHX:S=human:B=95].
void read_annotations(std::string_view comments, std::vector<Annotation>& out);

/// Builds a comment such as [&rate=0.5,range={1,2}]. Readers share no way to escape the marks that
/// would break it, so in keys and texts those become underscores.
class AnnotationWriter {
 public:
  void number(std::string_view key, double value);
  void numbers(std::string_view key, std::span<const double> values);
  void text(std::string_view key, std::string_view value);
  /// Empty if nothing was added.
  std::string comment() const { return text_.empty() ? text_ : text_ + ']'; }

 private:
  void start(std::string_view key);
  void append_safely(std::string_view words);

  std::string text_;
};

}  // namespace treeatlas
