#include "present/genome_figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "present/axis_range.hpp"
#include "present/canvas.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The longest chromosome has so many bars, and is so many pixels wide.
constexpr std::size_t kGenomeBars = 260;
constexpr double kGenomeWidth = 780;
/// A draft assembly has thousands of scaffolds.
constexpr std::size_t kMostChromosomesDrawn = 40;
constexpr double kGenomeFont = 12;
constexpr double kGenomeLine = 18;
constexpr const char* kRestColour = "#b8bfc6";

/// One chromosome, with a row of summed shares for each bar. The last column is the rest.
struct ChromosomeBand {
  Index chromosome = 0;
  std::size_t trees = 0;
  double end = 0;
  Matrix sums;
};

/// Those with the most trees, in their own order.
std::vector<ChromosomeBand> bands_to_draw(const GenomePlaces& places) {
  std::vector<ChromosomeBand> bands(places.chromosomes.size());
  for (const GenomePlaces::Window& window : places.of_tree) {
    if (window.chromosome == kNone) continue;
    ChromosomeBand& band = bands[window.chromosome];
    band = {window.chromosome, band.trees + 1, std::max(band.end, window.end)};
  }
  std::erase_if(bands, [](const ChromosomeBand& band) { return band.trees == 0; });
  std::ranges::stable_sort(bands, std::greater(), &ChromosomeBand::trees);
  bands.resize(std::min(bands.size(), kMostChromosomesDrawn));
  std::ranges::sort(bands, {}, &ChromosomeBand::chromosome);
  return bands;
}

/// "0.5 kb" or "20 Mb", in the unit that suits a genome whose positions reach `top`.
std::string in_bases(double bases, double top) {
  if (top >= 2e6) return fmt::format("{:g} Mb", bases / 1e6);
  return top >= 2e3 ? fmt::format("{:g} kb", bases / 1e3) : fmt::format("{:g}", bases);
}

class GenomeDrawing {
 public:
  GenomeDrawing(const GenomePlaces& places, const GenomeTracks& tracks)
      : places_(&places),
        tracks_(&tracks),
        coloured_(std::min(tracks.tracks.size(), kPalette.size())),
        bands_(bands_to_draw(places)),
        totals_(coloured_ + 1) {
    std::vector<Index> band_of(places.chromosomes.size(), kNone);
    for (Index i = 0; i < bands_.size(); ++i) {
      band_of[bands_[i].chromosome] = i;
      bands_[i].sums = Matrix(kGenomeBars, coloured_ + 1);
      left_ =
          std::max(left_, text_width(places.chromosomes[bands_[i].chromosome], kGenomeFont) + 20);
    }
    std::vector<Index> drawn = all_indices(places.of_tree.size());
    std::erase_if(drawn, [&](Index tree) {
      return places.of_tree[tree].chromosome == kNone ||
             band_of[places.of_tree[tree].chromosome] == kNone;
    });
    for (const Index tree : drawn) {
      range_.include(places.of_tree[tree].start);
      range_.include(places.of_tree[tree].end);
    }
    // A region far along a chromosome fills the width, and otherwise the axis starts at 0.
    if (range_.low < range_.high / 4) range_.include(0);
    if (range_.width() == 0) range_.high += std::max(1.0, range_.high / 100);
    for (const Index tree : drawn)
      add_window(tree, bands_[band_of[places.of_tree[tree].chromosome]]);
  }

  Figure figure() && {
    draw_heading();
    const double height =
        std::clamp(std::round(560.0 / static_cast<double>(bands_.size())), 22.0, 150.0);
    for (const ChromosomeBand& band : bands_) {
      draw_band(band, {left_, y_, x_of(band.end), y_ + height});
      y_ += height + 7;
    }
    draw_axis();
    return {.name = tracks_->name,
            .title = tracks_->title,
            .caption = caption(),
            .picture =
                Canvas{width_, y_, {{"bands", std::move(areas_)}, {"labels", std::move(labels_)}}}};
  }

 private:
  double bar_width() const { return range_.width() / kGenomeBars; }
  double x_of(double position) const {
    return left_ + (position - range_.low) / range_.width() * kGenomeWidth;
  }
  double x_of_bar(std::size_t bar) const {
    return left_ + static_cast<double>(bar) * kGenomeWidth / kGenomeBars;
  }
  std::string colour_of(std::size_t track) const {
    return track < coloured_ ? std::string(kPalette[track]) : kRestColour;
  }

  /// A window counts in each bar that it overlaps, by the share of it that is there.
  void add_window(Index tree, ChromosomeBand& band) {
    const std::span<const double> row = tracks_->shares.row(tree).first(coloured_);
    std::vector<double> shares(row.begin(), row.end());
    shares.push_back(1 - std::accumulate(row.begin(), row.end(), 0.0));
    if (std::isnan(shares.back())) return;
    constexpr double kRounding = 1e-9;
    if (shares.back() < kRounding) shares.back() = 0;
    std::ranges::transform(totals_, shares, totals_.begin(), std::plus());
    const double from = (places_->of_tree[tree].start - range_.low) / bar_width();
    const double to = (places_->of_tree[tree].end - range_.low) / bar_width();
    const std::size_t first = std::min(static_cast<std::size_t>(from + kRounding), kGenomeBars - 1);
    const std::size_t end = std::clamp(
        static_cast<std::size_t>(std::ceil(std::max(0.0, to - kRounding))), first + 1, kGenomeBars);
    for (std::size_t bar = first; bar < end; ++bar) {
      const auto edge = static_cast<double>(bar);
      const double part =
          end == first + 1 ? 1 : (std::min(to, edge + 1) - std::max(from, edge)) / (to - from);
      for (std::size_t track = 0; track < shares.size(); ++track)
        band.sums(bar, track) += part * shares[track];
    }
  }

  void draw_heading() {
    y_ = 20;
    add_wide_text({left_, y_}, tracks_->title, 15);
    labels_.back().face = Canvas::Shape::Face::kBold;
    const double all = std::accumulate(totals_.begin(), totals_.end(), 0.0);
    y_ += 6;
    for (std::size_t track = 0; track < totals_.size(); ++track) {
      if (track == coloured_ && totals_[track] == 0) continue;
      y_ += kGenomeLine;
      labels_.push_back(box_shape(Box::around({left_ + 6, y_}, 6, 6), colour_of(track)));
      add_wide_text(
          {left_ + 18, y_},
          fmt::format("{}: {}", track < coloured_ ? tracks_->tracks[track] : "anything else",
                      all > 0 ? percent(totals_[track] / all) : "NA"),
          kGenomeFont);
    }
    y_ += kGenomeLine;
  }

  /// The picture grows to hold it.
  void add_wide_text(Canvas::Point at, const std::string& words, double size) {
    width_ = std::max({width_, std::ceil(left_ + kGenomeWidth + 30),
                       std::ceil(at.x + 1.1 * text_width(words, size))});
    labels_.push_back(text_shape(at, words, size));
  }

  void draw_band(const ChromosomeBand& band, Box box) {
    labels_.push_back(text_shape({left_ - 8, (box.top + box.bottom) / 2},
                                 places_->chromosomes[band.chromosome], kGenomeFont, kInkColour,
                                 Canvas::Shape::Anchor::kEnd));
    const auto is_filled = [&](std::size_t bar) {
      return bar < kGenomeBars && std::ranges::max(band.sums.row(bar)) > 0;
    };
    for (std::size_t bar = 0; bar < kGenomeBars; ++bar) {
      const std::size_t first = bar;
      while (is_filled(bar)) ++bar;
      if (bar == first) continue;
      draw_stretch(band, first, bar, box);
      box.right = std::max(box.right, x_of_bar(bar));
    }
    Canvas::Shape frame = line_shape(box_shape(box, {}).points, kGreyColour, 0.6);
    frame.points.push_back(frame.points.front());
    labels_.push_back(std::move(frame));
  }

  /// Each track is drawn down to the floor, over those that are stacked above it, so that no seam
  /// shows between two.
  void draw_stretch(const ChromosomeBand& band, std::size_t first, std::size_t end,
                    const Box& box) {
    for (std::size_t track = totals_.size(); track-- > 0;) {
      std::vector<Canvas::Point> outline{{x_of_bar(end), box.bottom},
                                         {x_of_bar(first), box.bottom}};
      double own = 0;
      for (std::size_t bar = first; bar < end; ++bar) {
        const std::span<const double> sums = band.sums.row(bar);
        const std::span<const double> below = sums.first(track + 1);
        const double y = std::lerp(box.bottom, box.top,
                                   std::accumulate(below.begin(), below.end(), 0.0) /
                                       std::accumulate(sums.begin(), sums.end(), 0.0));
        own += sums[track];
        if (bar > first && outline.back().y == y) {
          outline.back().x = x_of_bar(bar + 1);
        } else {
          outline.insert(outline.end(), {{x_of_bar(bar), y}, {x_of_bar(bar + 1), y}});
        }
      }
      if (own > 0) areas_.push_back(polygon_shape(std::move(outline), colour_of(track)));
    }
  }

  void draw_axis() {
    labels_.push_back(line_shape({{left_, y_}, {left_ + kGenomeWidth, y_}}, kGreyColour, 1));
    for (const double tick : range_.ticks()) {
      labels_.push_back(line_shape({{x_of(tick), y_}, {x_of(tick), y_ + 5}}, kGreyColour, 1));
      labels_.push_back(text_shape({x_of(tick), y_ + 15}, in_bases(tick, range_.high), kGenomeFont,
                                   kInkColour, Canvas::Shape::Anchor::kMiddle));
    }
    y_ += 32;
  }

  std::string caption() const {
    const double unit = std::pow(10, std::floor(std::log10(bar_width())) - 1);
    std::string text = fmt::format(
        "Each colour's height is its share among the trees within about {}. White stretches have "
        "no tree that can tell.",
        in_bases(std::round(bar_width() / unit) * unit, 2 * bar_width()));
    if (bands_.size() == kMostChromosomesDrawn && places_->chromosomes.size() > bands_.size()) {
      text += fmt::format(
          " Only the {} of the {} chromosomes that have most trees are drawn and counted.",
          bands_.size(), places_->chromosomes.size());
    }
    return text;
  }

  const GenomePlaces* places_;
  const GenomeTracks* tracks_;
  std::size_t coloured_;
  std::vector<ChromosomeBand> bands_;
  /// For each track and then the rest, its sum over the trees drawn.
  std::vector<double> totals_;
  AxisRange range_;
  double left_ = 30;
  double width_ = 0;
  /// How far down the drawing has come.
  double y_ = 0;
  CanvasShapes areas_;
  CanvasShapes labels_;
};

}  // namespace

Figure genome_figure(const GenomePlaces& places, const GenomeTracks& tracks) {
  return GenomeDrawing(places, tracks).figure();
}

}  // namespace treeatlas
