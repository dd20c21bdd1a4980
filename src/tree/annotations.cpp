#include "treeatlas/tree/tree.hpp"

#include "treeatlas/base/text.hpp"

namespace treeatlas {

void read_annotations(std::string_view comments, std::vector<Annotation>& out) {
  for (std::size_t at = 0; (at = comments.find("[&", at)) != std::string_view::npos;) {
    const bool is_nhx = comments.substr(at).starts_with("[&&");
    std::size_t begin = at += 2;
    std::size_t equals = 0;
    int depth = 0;
    for (bool in_quotes = false; at < comments.size() && depth >= 0; ++at) {
      const char c = comments[at];
      if (c == '"') in_quotes = !in_quotes;
      if (in_quotes) continue;
      if (c == '{' || c == '[') ++depth;
      if (c == '}' || c == ']') --depth;
      if (c == '=' && equals < begin) equals = at;
      if (depth > 0 || (depth == 0 && c != (is_nhx ? ':' : ','))) continue;
      if (equals > begin) {
        out.push_back({trim(comments.substr(begin, equals - begin)),
                       trim(comments.substr(equals + 1, at - equals - 1))});
      }
      begin = at + 1;
    }
  }
}

void AnnotationWriter::append_safely(std::string_view words) {
  constexpr std::string_view kMarks = "[]{}\"',;=";
  for (const char c : words)
    text_ +=
        static_cast<unsigned char>(c) < ' ' || kMarks.find(c) != std::string_view::npos ? '_' : c;
}

void AnnotationWriter::start(std::string_view key) {
  text_ += text_.empty() ? "[&" : ",";
  append_safely(key);
  text_ += '=';
}

void AnnotationWriter::number(std::string_view key, double value) {
  start(key);
  append_number(text_, value);
}

void AnnotationWriter::numbers(std::string_view key, std::span<const double> values) {
  start(key);
  for (std::size_t i = 0; i < values.size(); ++i)
    append_number(text_ += i == 0 ? '{' : ',', values[i]);
  text_ += '}';
}

void AnnotationWriter::text(std::string_view key, std::string_view value) {
  start(key);
  text_ += '"';
  append_safely(value);
  text_ += '"';
}

}  // namespace treeatlas
