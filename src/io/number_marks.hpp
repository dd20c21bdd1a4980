#pragma once

#include <string_view>

namespace treeatlas {

/// What the commas and points in one file's numbers mark. "1,234" may be over a thousand unless a
/// number such as "0,5" shows that commas are decimal. So may "1.234" among decimal commas or
/// between semicolons, unless one such as "0.5" shows that points are.
class NumberMarks {
 public:
  static constexpr std::string_view kDoubt =
      "may have a mark of thousands or of decimals; leave out marks of thousands, or give decimals "
      "a fourth digit";

  NumberMarks() = default;
  /// `separator` is what parts the file's cells.
  explicit NumberMarks(char separator) : has_semicolons_(separator == ';') {}

  /// What is no number is ignored.
  void see(std::string_view cell);
  void see(const NumberMarks& part);
  bool has_decimal_points() const { return points_.some_decimal; }

  /// Whether this cell, or any that `part` has seen, is in doubt in this file.
  bool doubts(std::string_view cell) const;
  bool doubts(const NumberMarks& part) const;

 private:
  struct Seen {
    bool some_decimal = false;
    bool some_like_thousands = false;
  };

  Seen commas_;
  Seen points_;
  bool has_semicolons_ = false;
};

}  // namespace treeatlas
