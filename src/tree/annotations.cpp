#include "tree/annotations.hpp"

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// MrBayes starts a branch's value with B, a count of events with N, and a list of them with E.
Annotation without_equals_sign(std::string_view text) {
  if (text.size() < 3 || text[1] != ' ' || !std::string_view("BNE").contains(text[0]))
    return {text};
  const std::string_view rest = trim(text.substr(2));
  const std::string_view key = rest.substr(0, rest.find(' '));
  return {key, text[0] == 'E' ? std::string_view() : trim(rest.substr(key.size()))};
}

void read_items(std::string_view comments, bool needs_equals_sign, std::vector<Annotation>& out) {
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
      } else if (!needs_equals_sign) {
        const std::string_view text = trim(comments.substr(begin, at - begin));
        if (!text.empty() && !text.starts_with('&')) out.push_back(without_equals_sign(text));
      }
      begin = at + 1;
    }
  }
}

void append_without_marks(std::string& out, std::string_view words) {
  constexpr std::string_view kMarks = "[]{}\"',;=";
  for (const char c : words)
    out += static_cast<unsigned char>(c) < ' ' || kMarks.contains(c) ? '_' : c;
}

}  // namespace

void read_annotations(std::string_view comments, std::vector<Annotation>& out) {
  read_items(comments, true, out);
}

void read_every_annotation(std::string_view comments, std::vector<Annotation>& out) {
  read_items(comments, false, out);
}

std::string_view without_quotes(std::string_view value) {
  const bool is_quoted = value.size() > 1 && (value.front() == '"' || value.front() == '\'') &&
                         value.back() == value.front();
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

void append_texts(std::string& comment, std::string_view key, std::span<const std::string> texts) {
  comment.back() = ',';
  append_without_marks(comment, key);
  for (std::size_t i = 0; i < texts.size(); ++i)
    append_without_marks(comment += i == 0 ? "={\"" : "\",\"", texts[i]);
  comment += "\"}]";
}

void AnnotationWriter::append_safely(std::string_view words) { append_without_marks(text_, words); }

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
