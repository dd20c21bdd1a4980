#include "convert.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace treeatlas::r {
namespace {

constexpr std::array kSeriesKinds{"points", "stars", "crosses", "line", "dashes", "area"};

/// R's NA is one NaN among many.
void mark_na(std::span<double> numbers) {
  std::ranges::replace_if(numbers, [](double number) { return std::isnan(number); }, NA_REAL);
}

SEXP series_to_r(const Series& series) {
  const auto colour = static_cast<std::size_t>(series.colour - 1) % kPalette.size();
  const std::string_view plain = series.colour == Series::kInk ? "black" : "grey60";
  return Record()
      .add("name", to_r(series.name))
      .add("kind", Rf_mkString(kSeriesKinds.at(static_cast<std::size_t>(series.kind))))
      .add("colour", to_r(std::string(series.colour > 0 ? kPalette[colour] : plain)))
      .add("symbol", Rf_ScalarInteger(std::max(0, series.colour - 1) / int{kPalette.size()} + 1))
      .add("opacity", Rf_ScalarReal(series.opacity))
      .add("x", to_r(series.x))
      .add("y", to_r(series.y))
      .add("labels", to_r(series.labels))
      .add("sizes", to_r(series.sizes))
      .add("shades", to_r(series.shades))
      .list();
}

/// A row for each shape, and one for each of their points, which gives the shape's row.
SEXP picture_to_r(const Canvas& picture) {
  using Shape = Canvas::Shape;
  constexpr std::array kShapeKinds{"line", "dashes", "polygon", "circle", "text"};
  std::vector<Shape> all;
  Table::Texts layers;
  for (const auto& [name, shapes] : picture.layers) {
    all.insert(all.end(), shapes.begin(), shapes.end());
    layers.resize(all.size(), name);
  }
  std::vector<Canvas::Point> corners;
  Table::Numbers owners;
  for (std::size_t i = 0; i < all.size(); ++i) {
    corners.insert(corners.end(), all[i].points.begin(), all[i].points.end());
    owners.resize(corners.size(), static_cast<double>(i + 1));
  }
  Table shapes;
  shapes.add("layer", std::move(layers));
  shapes.add_each("kind", all, [&](const Shape& shape) {
    return kShapeKinds.at(static_cast<std::size_t>(shape.kind));
  });
  shapes.add_each("size", all, &Shape::size);
  shapes.add_each("colour", all, &Shape::colour);
  shapes.add_each("outline", all, &Shape::outline);
  shapes.add_each("opacity", all, &Shape::opacity);
  shapes.add_each("text", all, &Shape::text);
  // These two are as R's `adj` and `font` take them.
  shapes.add_each("adj", all,
                  [](const Shape& shape) { return static_cast<int>(shape.anchor) / 2.0; });
  shapes.add_each("font", all, [](const Shape& shape) { return static_cast<int>(shape.face) + 1; });
  Table points;
  points.add("shape", std::move(owners));
  points.add_each("x", corners, &Canvas::Point::x);
  points.add_each("y", corners, &Canvas::Point::y);
  return Record()
      .add("width", Rf_ScalarReal(picture.width))
      .add("height", Rf_ScalarReal(picture.height))
      .add("shapes", to_r(shapes))
      .add("points", to_r(points))
      .list();
}

}  // namespace

SEXP field(SEXP list, std::string_view name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  if (TYPEOF(list) != VECSXP || Rf_isNull(names)) return R_NilValue;
  for (R_xlen_t i = 0, count = XLENGTH(names); i < count; ++i) {
    if (CHAR(STRING_ELT(names, i)) == name) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

std::string_view text_of(SEXP string) {
  if (string == NA_STRING) return {};
  return Rf_getCharCE(string) == CE_LATIN1 ? Rf_translateCharUTF8(string) : CHAR(string);
}

std::vector<std::string> texts_of(SEXP strings) {
  std::vector<std::string> texts;
  for (R_xlen_t i = 0; TYPEOF(strings) == STRSXP && i < XLENGTH(strings); ++i)
    texts.emplace_back(text_of(STRING_ELT(strings, i)));
  return texts;
}

Table table_of(SEXP columns) {
  Table table;
  R_xlen_t next = 0;
  for (std::string& name : texts_of(Rf_getAttrib(columns, R_NamesSymbol))) {
    SEXP cells = VECTOR_ELT(columns, next++);
    if (TYPEOF(cells) == REALSXP) {
      table.add(std::move(name), Table::Numbers(REAL(cells), REAL(cells) + XLENGTH(cells)));
    } else {
      table.add(std::move(name), texts_of(cells));
    }
  }
  return table;
}

SEXP Record::list(const char* r_class) const {
  const Rcpp::Shield<SEXP> list(Rf_allocVector(VECSXP, std::ssize(values_)));
  R_xlen_t next = 0;
  for (const Rcpp::RObject& value : values_) SET_VECTOR_ELT(list, next++, value);
  Rf_setAttrib(list, R_NamesSymbol, to_r(names_));
  if (r_class != nullptr) Rf_setAttrib(list, R_ClassSymbol, Rf_mkString(r_class));
  return list;
}

SEXP to_r(std::span<const std::string> texts) {
  const Rcpp::Shield<SEXP> strings(Rf_allocVector(STRSXP, std::ssize(texts)));
  R_xlen_t next = 0;
  for (const std::string& text : texts)
    SET_STRING_ELT(strings, next++, Rf_mkCharCE(text.c_str(), CE_UTF8));
  return strings;
}

SEXP to_r(std::span<const double> numbers) {
  SEXP vector = Rf_allocVector(REALSXP, std::ssize(numbers));
  std::ranges::copy(numbers, REAL(vector));
  mark_na({REAL(vector), numbers.size()});
  return vector;
}

SEXP to_r(const Table& table) {
  Record columns;
  for (const auto& [name, cells] : table.columns())
    columns.add(name, std::visit([](const auto& values) { return to_r(values); }, cells));
  const Rcpp::Shield<SEXP> frame(columns.list("data.frame"));
  const auto automatic = Rcpp::IntegerVector::create(NA_INTEGER, -static_cast<int>(table.rows()));
  Rf_setAttrib(frame, R_RowNamesSymbol, automatic);
  return frame;
}

SEXP to_r(const Figure& figure) {
  Record record;
  record.add("title", to_r(figure.title)).add("caption", to_r(figure.caption));
  if (figure.picture) {
    return record.add("picture", picture_to_r(*figure.picture))
        .add("svg", to_r(to_svg(figure)))
        .list("atlas_figure");
  }
  Rcpp::List series(figure.series.size());
  std::ranges::transform(figure.series, series.begin(), series_to_r);
  Table notes;
  notes.add_each("x", figure.notes, &Figure::Note::x);
  notes.add_each("y", figure.notes, &Figure::Note::y);
  notes.add_each("text", figure.notes, &Figure::Note::text);
  notes.add_each("above", figure.notes, &Figure::Note::above);
  return record.add("x_title", to_r(figure.x_title))
      .add("y_title", to_r(figure.y_title))
      .add("one_scale", Rf_ScalarLogical(int{figure.one_scale}))
      .add("series", series)
      .add("notes", to_r(notes))
      .list("atlas_figure");
}

SEXP to_r(const LazyMatrix& matrix) {
  const std::size_t size = matrix.size();
  Rcpp::RObject values =
      Rcpp::unwindProtect([=] { return Rf_allocVector(REALSXP, static_cast<R_xlen_t>(size)); });
  const std::span<double> out(REAL(values), size);
  matrix.fill(out);
  if (matrix.may_hold_na) mark_na(out);
  const auto rows = static_cast<int>(matrix.rows.size());
  const Rcpp::RObject labels = to_r(matrix.rows);
  if (!matrix.cols.empty()) {
    values.attr("dim") = Rcpp::IntegerVector::create(static_cast<int>(matrix.cols.size()), rows);
    values.attr("dimnames") = Rcpp::List::create(Rcpp::RObject(to_r(matrix.cols)), labels);
    return values;
  }
  values.attr("Size") = rows;
  values.attr("Labels") = labels;
  values.attr("Diag") = false;
  values.attr("Upper") = false;
  if (!matrix.metric.empty()) values.attr("method") = matrix.metric;
  values.attr("class") = "dist";
  return values;
}

}  // namespace treeatlas::r
