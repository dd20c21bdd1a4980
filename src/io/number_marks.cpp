#include "io/number_marks.hpp"

#include <algorithm>

#include "treeatlas/base/text.hpp"

namespace treeatlas {

void NumberMarks::see(std::string_view cell) {
  const auto is_mark = [](char c) { return c == ',' || c == '.'; };
  if (std::ranges::none_of(cell, is_mark)) return;
  if (cell.ends_with('%')) cell = trim(cell.substr(0, cell.size() - 1));
  if (!parse_decimal(cell)) return;
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const auto place = static_cast<std::size_t>(std::ranges::find_if(cell, is_mark) - cell.begin());
  const bool is_like_thousands = place >= 1 && place <= 3 && cell[0] != '0' &&
                                 cell.size() == place + 4 &&
                                 is_whole_number(cell.substr(place + 1));
  Seen& seen = cell[place] == ',' ? commas_ : points_;
  (is_like_thousands ? seen.some_like_thousands : seen.some_decimal) = true;
}

void NumberMarks::see(const NumberMarks& part) {
  const auto add = [](Seen& all, const Seen& more) {
    all = {all.some_decimal || more.some_decimal,
           all.some_like_thousands || more.some_like_thousands};
  };
  add(commas_, part.commas_);
  add(points_, part.points_);
}

bool NumberMarks::doubts(std::string_view cell) const {
  if (!doubts(*this)) return false;
  NumberMarks own;
  own.see(cell);
  return doubts(own);
}

bool NumberMarks::doubts(const NumberMarks& part) const {
  return (part.commas_.some_like_thousands && !commas_.some_decimal) ||
         (part.points_.some_like_thousands && !points_.some_decimal &&
          (commas_.some_decimal || has_semicolons_));
}

}  // namespace treeatlas
