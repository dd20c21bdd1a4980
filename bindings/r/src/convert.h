#pragma once

// R's objects to the library's, and back.

#include <Rcpp/Lightest>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/table.hpp"
#include "treeatlas/present/document.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::r {

/// The first element of this name in a list, or NULL.
SEXP field(SEXP list, std::string_view name);
/// The bytes of one of R's strings, unless it is marked as Latin-1. NA is empty.
std::string_view text_of(SEXP string);
/// Empty unless they are strings.
std::vector<std::string> texts_of(SEXP strings);
/// The list's columns are doubles or strings.
Table table_of(SEXP columns);
/// Of a list of phylo, which messages call `source`.
TreeSet trees_of(SEXP list, const std::string& source);

/// These return objects that nothing protects yet.
SEXP to_r(std::span<const std::string> texts);
SEXP to_r(std::span<const double> numbers);
inline SEXP to_r(const std::string& text) { return to_r({&text, 1}); }
SEXP to_r(const Table& table);
SEXP to_r(const TreeSet& trees);
SEXP to_r(const Figure& figure);
/// A dist, or else the transpose of the rectangle.
SEXP to_r(const LazyMatrix& matrix);

/// A list that grows by name.
class Record {
 public:
  Record& add(std::string name, SEXP value) {
    values_.emplace_back(value);
    names_.push_back(std::move(name));
    return *this;
  }

  SEXP list(const char* r_class = nullptr) const;

 private:
  std::vector<Rcpp::RObject> values_;
  std::vector<std::string> names_;
};

}  // namespace treeatlas::r
