#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "present/axis_range.hpp"
#include "present/canvas.hpp"
#include "present/markup.hpp"
#include "treeatlas/present/figures.hpp"

namespace treeatlas {
namespace {

constexpr double kWidth = 640;
constexpr double kLeft = 70;
constexpr double kPlotWidth = 550;
constexpr double kPlotHeight = 400;
constexpr double kLine = 18;
/// About that of a letter.
constexpr double kLetter = 7;

std::string colour_of(const Series& series) {
  if (series.colour <= 0) return series.colour == Series::kInk ? "#1d2329" : "#8a949e";
  return std::string(kPalette[static_cast<std::size_t>(series.colour - 1) % kPalette.size()]);
}

class Drawing {
 public:
  explicit Drawing(const Figure& figure) : figure_(&figure) {
    for (const Series& series : figure.series) {
      for (const double value : series.x) x_.include(value);
      for (const double value : series.y) y_.include(value);
    }
    x_.pad(figure.notes.empty() ? 0.08 : 0.3);
    y_.pad(figure.notes.empty() ? 0.08 : 0.2);
    if (!figure.one_scale) return;
    const double scale = std::max(x_.width() / kPlotWidth, y_.width() / kPlotHeight);
    x_.widen_to(scale * kPlotWidth);
    y_.widen_to(scale * kPlotHeight);
  }

  std::string svg() && {
    text(kLeft, 24, figure_->title, R"(font-size="15" font-weight="600")");
    legend();
    if (!figure_->x_title.empty()) axes();
    for (const Series& series : figure_->series) draw(series);
    for (const Figure::Note& note : figure_->notes) draw(note);
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12">)"
        "\n<title>{2}</title><desc>{3}</desc>\n"
        R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
        "\n{4}</svg>\n",
        kWidth, top_ + kPlotHeight + 55, escape_markup(figure_->title),
        escape_markup(figure_->caption), body_);
  }

 private:
  double at_x(double x) const { return kLeft + (x - x_.low) / x_.width() * kPlotWidth; }
  double at_y(double y) const { return top_ + (y_.high - y) / y_.width() * kPlotHeight; }

  void text(double x, double y, std::string_view words, std::string_view style = "") {
    body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style,
                         escape_markup(words));
  }

  void mark(const Series& series, double x, double y, double size, const std::string& fill) {
    const std::size_t round =
        static_cast<std::size_t>(std::max(0, series.colour - 1)) / kPalette.size();
    const double r = size / 2;
    if (series.kind == Series::Kind::kCrosses) {
      body_ += fmt::format(
          R"(<path d="M{0:.1f} {1:.1f}l{2:.1f} {2:.1f}m0 -{2:.1f}l-{2:.1f} {2:.1f}" stroke="{3}" stroke-width="1.5"/>)",
          x - r, y - r, size, fill);
    } else if (series.kind == Series::Kind::kStars || round > 0) {
      const bool is_star = series.kind == Series::Kind::kStars;
      const int corners = is_star ? 10 : 5 - static_cast<int>(std::min<std::size_t>(round, 2));
      body_ += "<polygon points=\"";
      for (int i = 0; i < corners; ++i) {
        const double angle = 2 * std::numbers::pi * i / corners;
        const double reach = is_star && i % 2 == 1 ? r / 2 : 1.25 * r;
        body_ +=
            fmt::format("{:.1f},{:.1f} ", x + reach * std::sin(angle), y - reach * std::cos(angle));
      }
      body_ += fmt::format(R"(" fill="{}" stroke="{}"/>)", fill, is_star ? "#1d2329" : "none");
    } else {
      body_ +=
          fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}"/>)", x, y, r, fill);
    }
  }

  void legend() {
    double x = kLeft;
    for (const Series& series : figure_->series) {
      if (series.name.empty()) continue;
      const double width = 28 + kLetter * static_cast<double>(series.name.size());
      if (x > kLeft && x + width > kWidth) {
        x = kLeft;
        top_ += kLine;
      }
      mark(series, x + 5, top_ + 4, 10,
           series.shades.empty() ? colour_of(series) : viridis(series.shades.front()));
      text(x + 14, top_ + 8, series.name);
      x += width;
    }
    top_ += x > kLeft ? kLine : 0;
  }

  void axes() {
    const double bottom = top_ + kPlotHeight;
    std::string path =
        fmt::format("M{} {}h{}v{}h-{}z", kLeft, top_, kPlotWidth, kPlotHeight, kPlotWidth);
    for (const double tick : x_.ticks()) {
      path += fmt::format("M{:.1f} {}v5", at_x(tick), bottom);
      text(at_x(tick), bottom + kLine, fmt::format("{:.6g}", tick), R"(text-anchor="middle")");
    }
    for (const double tick : y_.ticks()) {
      path += fmt::format("M{} {:.1f}h-5", kLeft, at_y(tick));
      text(kLeft - 8, at_y(tick) + 4, fmt::format("{:.6g}", tick), R"(text-anchor="end")");
    }
    body_ += fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"#8a949e\"/>\n", path);
    text(kLeft + kPlotWidth / 2, bottom + 42, figure_->x_title, R"(text-anchor="middle")");
    text(-top_ - kPlotHeight / 2, kLine, figure_->y_title,
         R"x(text-anchor="middle" transform="rotate(-90)")x");
  }

  void draw(const Figure::Note& note) {
    text(at_x(note.x), at_y(note.y) + (note.above ? -12 : 24), note.text,
         R"(text-anchor="middle")");
  }

  void draw(const Series& series) {
    const std::string colour = colour_of(series);
    body_ += fmt::format(R"(<g fill-opacity="{0}" stroke-opacity="{0}">)", series.opacity);
    std::string path;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      if (std::isnan(series.x[i] + series.y[i])) continue;
      const double x = at_x(series.x[i]);
      const double y = at_y(series.y[i]);
      if (series.kind >= Series::Kind::kLine)
        path +=
            fmt::format("{}{:.1f} {:.1f}",
                        i == 0 || std::isnan(series.x[i - 1] + series.y[i - 1]) ? 'M' : 'L', x, y);
      if (!series.sizes.empty())
        mark(series, x, y, series.sizes[i],
             series.shades.empty() ? colour : viridis(series.shades[i]));
    }
    if (!path.empty()) {
      body_ +=
          fmt::format(R"(<path d="{}" fill="{}" stroke="{}"{}/>)", path,
                      series.kind == Series::Kind::kArea ? colour : "none", colour,
                      series.kind == Series::Kind::kDashes ? R"( stroke-dasharray="5 4")" : "");
    }
    body_ += "</g>\n";
  }

  const Figure* figure_;
  AxisRange x_;
  AxisRange y_;
  double top_ = 38;
  std::string body_;
};

}  // namespace

std::string to_svg(const Figure& figure) {
  return figure.picture ? to_svg(*figure.picture, figure.title, figure.caption)
                        : Drawing(figure).svg();
}

}  // namespace treeatlas
