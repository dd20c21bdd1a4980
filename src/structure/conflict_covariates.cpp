#include "structure/conflict_covariates.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "structure/dependent_contrast.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// Each further test weakens all the others, so only the largest conflicts are tested, each by the
/// splits whose frequencies are nearest a half.
constexpr std::size_t kMostConflictsTested = 10;
constexpr std::size_t kMostSplitsTested = 6;
/// Numbers are cut into so many bins of equal count, and every stretch of bins is tried.
constexpr std::size_t kBinsOfNumbers = 16;
constexpr double kFewestTreesPickedOut = 5;
/// A smaller difference in frequency is not worth a line, however sure it is.
constexpr double kLeastDifference = 0.1;
/// A column with so few values, such as runs or treatments, leaves little to search among.
constexpr Index kMostPlannedGroups = 4;

/// A column as a level or a bin for each tree.
struct BinnedColumn {
  std::string name;
  /// `kNone` for a tree without a value.
  std::vector<Index> bin_of_tree;
  /// For text, each bin's level. For numbers, each bin's least and greatest.
  std::vector<std::string_view> levels;
  std::vector<std::pair<double, double>> ranges;

  Index bins() const { return static_cast<Index>(levels.size() + ranges.size()); }
};

BinnedColumn bin_texts(const std::string& name, const Table::Texts& cells) {
  BinnedColumn column{name};
  boost::unordered_flat_map<std::string_view, Index, std::hash<std::string_view>> numbers;
  for (const std::string& cell : cells) {
    if (!cell.empty() && numbers.try_emplace(cell, column.bins()).second)
      column.levels.emplace_back(cell);
    column.bin_of_tree.push_back(cell.empty() ? kNone : numbers[cell]);
  }
  return column;
}

/// Equal numbers share a bin, and a column with few values has a bin for each.
BinnedColumn bin_numbers(const std::string& name, const Table::Numbers& cells) {
  std::vector<double> sorted = cells;
  std::erase_if(sorted, [](double x) { return std::isnan(x); });
  std::ranges::sort(sorted);
  BinnedColumn column{name};
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto bins_left = static_cast<std::ptrdiff_t>(kBinsOfNumbers - column.ranges.size());
    const double limit = first[(sorted.end() - first - 1) / bins_left];
    // A value that many trees share starts a bin of its own.
    const auto [ties, after] = std::equal_range(first, sorted.end(), limit);
    const bool is_shared = ties != first && after - ties > ties - first && bins_left > 1;
    const auto last = is_shared ? ties : after;
    column.ranges.emplace_back(*first, last[-1]);
    first = last;
  }
  for (const double cell : cells) {
    const auto bin =
        std::ranges::lower_bound(column.ranges, cell, {}, &std::pair<double, double>::second);
    column.bin_of_tree.push_back(
        std::isnan(cell) ? kNone : static_cast<Index>(bin - column.ranges.begin()));
  }
  return column;
}

/// Columns that are worked out from the topology go with every conflict, and tell nothing. The
/// generation says the same as the order.
bool is_worth_testing(const std::string& name) {
  constexpr std::array<std::string_view, 4> kDerived{"cherries", "cophenetic_index", "implied_gap",
                                                     "generation"};
  return std::ranges::count(kDerived, name) == 0 && lower_case(name).find("topo") != 0;
}

/// The column "tree" has the trees' names. If those came from a column of their own table, such as
/// the chromosome, its heading says more.
std::string heading_of_tree_names(const TreeSet& trees) {
  const TreeInfo& first = trees.info(0);
  const std::vector<std::string>& headings = trees.runs()[first.run].columns;
  for (std::size_t column = 0; column < std::min(headings.size(), first.cells.size()); ++column) {
    const auto is_name = [&](Index tree) {
      const TreeInfo& info = trees.info(tree);
      return info.run != first.run || info.cells[column] == info.name;
    };
    if (std::ranges::all_of(all_indices(trees.size()), is_name)) return headings[column];
  }
  return "name";
}

std::vector<BinnedColumn> bin_columns(const TreeSet& trees, const Table& covariates) {
  std::vector<BinnedColumn> columns;
  for (const auto& [name, cells] : covariates.columns()) {
    if (!is_worth_testing(name)) continue;
    const auto* const texts = std::get_if<Table::Texts>(&cells);
    columns.push_back(texts != nullptr
                          ? bin_texts(name == "tree" ? heading_of_tree_names(trees) : name, *texts)
                          : bin_numbers(name, std::get<Table::Numbers>(cells)));
  }
  // Trees with weights are listed by weight, so their order is no evidence.
  Table::Numbers order;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    if (trees.info(tree).weight != trees.info(0).weight) return columns;
    order.push_back(static_cast<double>(tree + 1));
  }
  columns.push_back(bin_numbers("", order));
  return columns;
}

/// The trees in bins `first` to `last` against the others, on one split.
struct BinContrast {
  Index split = kNone;
  Index first = 0;
  Index last = 0;
  SplitShare inside;
  SplitShare outside;
  double statistic = 0;
  /// The statistic, less any handicap.
  double score = 0;
};

/// An open stretch of numbers is told from whichever end has fewer trees.
bool is_told_from_outside(const BinnedColumn& column, const BinContrast& contrast) {
  return column.levels.empty() && contrast.first == 0 && contrast.inside.all > contrast.outside.all;
}

/// Of contrasts that are about as strong, the simpler to tell is chosen: an open stretch and not
/// one in the middle, and a split that the trees picked out have more often and not less.
double score_of_contrast(const BinnedColumn& column, const BinContrast& contrast) {
  constexpr double kHandicap = 1.25;
  const bool is_in_middle = column.levels.empty() && contrast.first > 0;
  const bool is_depleted = is_told_from_outside(column, contrast) ==
                           (contrast.inside.frequency() > contrast.outside.frequency());
  return contrast.statistic / (is_in_middle ? kHandicap : 1) / (is_depleted ? kHandicap : 1);
}

/// Searches one conflict against each column.
class ContrastSearch {
 public:
  ContrastSearch(const TreeSet& trees, const Conflict& conflict)
      : conflict_(&conflict), splits_(all_indices(conflict.splits.size())) {
    std::ranges::stable_sort(
        splits_, {}, [&](Index split) { return std::abs(conflict.splits[split].frequency - 0.5); });
    splits_.resize(std::min(splits_.size(), kMostSplitsTested));
    double sum = 0;
    double squares = 0;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
      const double weight =
          conflict.arrangement_of_tree[tree] == kNone ? 0 : trees.info(tree).weight;
      sum += weights_.emplace_back(weight);
      squares += weight * weight;
    }
    // The weights then sum to the number of equal trees that they are worth (Kish 1965).
    for (double& weight : weights_) weight *= sum / squares;
  }

  /// The strongest contrast, if any is large enough. Adds the number that it tried to `tests`.
  BinContrast strongest(const BinnedColumn& column, double& tests) const {
    BinContrast best;
    for (const Index split : splits_) {
      const std::vector<SplitShare> before = running_shares(column, split);
      for (Index first = 0; first < column.bins(); ++first) {
        // A stretch to the last bin is the same contrast as the stretch from the first.
        const Index end = column.levels.empty() ? column.bins() - 1 : first + 1;
        for (Index last = first; last < end; ++last) {
          const SplitShare inside = before[last + 1] - before[first];
          const SplitShare outside = before.back() - inside;
          if (std::min(inside.all, outside.all) < kFewestTreesPickedOut) continue;
          ++tests;
          if (std::abs(inside.frequency() - outside.frequency()) < kLeastDifference) continue;
          BinContrast contrast{split,  first,   last,
                               inside, outside, contrast_statistic(inside, outside)};
          contrast.score = score_of_contrast(column, contrast);
          if (contrast.score > best.score) best = contrast;
        }
      }
    }
    return best;
  }

  std::vector<ContrastPoint> series(const BinnedColumn& column, const BinContrast& contrast) const {
    const std::vector<bool> has = arrangements_with(contrast.split);
    std::vector<ContrastPoint> points;
    for (std::size_t tree = 0; tree < weights_.size(); ++tree) {
      const Index bin = column.bin_of_tree[tree];
      if (bin == kNone || weights_[tree] == 0) continue;
      points.push_back({bin >= contrast.first && bin <= contrast.last,
                        has[conflict_->arrangement_of_tree[tree]], weights_[tree]});
    }
    return points;
  }

 private:
  std::vector<bool> arrangements_with(Index split) const {
    std::vector<bool> has;
    has.reserve(conflict_->arrangements.size());
    for (const Arrangement& arrangement : conflict_->arrangements)
      has.push_back(std::ranges::binary_search(arrangement.splits, split));
    return has;
  }

  /// For each bin and for the end, the sum of the bins before it.
  std::vector<SplitShare> running_shares(const BinnedColumn& column, Index split) const {
    const std::vector<bool> has = arrangements_with(split);
    std::vector<SplitShare> shares(column.bins() + 1);
    for (std::size_t tree = 0; tree < weights_.size(); ++tree) {
      const Index bin = column.bin_of_tree[tree];
      if (bin == kNone || weights_[tree] == 0) continue;
      shares[bin + 1] +=
          {weights_[tree], has[conflict_->arrangement_of_tree[tree]] ? weights_[tree] : 0};
    }
    for (std::size_t bin = 1; bin < shares.size(); ++bin) shares[bin] += shares[bin - 1];
    return shares;
  }

  const Conflict* conflict_;
  std::vector<Index> splits_;
  std::vector<double> weights_;
};

ConflictAssociation association_of(const BinnedColumn& column, BinContrast contrast,
                                   std::span<const ContrastPoint> series) {
  ConflictAssociation found{.split = contrast.split, .column = column.name};
  found.trees =
      static_cast<std::size_t>(std::ranges::count(series, true, &ContrastPoint::is_inside));
  if (!column.levels.empty()) {
    found.level = column.levels[contrast.first];
  } else {
    if (is_told_from_outside(column, contrast)) {
      contrast = {contrast.split, contrast.last + 1, column.bins() - 1, contrast.outside,
                  contrast.inside};
      found.trees = series.size() - found.trees;
    }
    const double low = column.ranges[contrast.first].first;
    const double high = column.ranges[contrast.last].second;
    const bool is_closed = column.name.empty() || low == high;
    if (is_closed || contrast.first > 0) found.low = low;
    if (is_closed || contrast.last + 1 < column.bins()) found.high = high;
  }
  found.inside = contrast.inside.frequency();
  found.outside = contrast.outside.frequency();
  return found;
}

struct ScoredAssociation {
  ConflictAssociation association;
  double score = 0;
};

/// Each conflict and column gets an equal part of the level, and divides it among its contrasts.
std::vector<ScoredAssociation> associations_of_conflict(const ContrastSearch& search,
                                                        std::span<const BinnedColumn> columns,
                                                        double searches) {
  std::vector<ScoredAssociation> found;
  for (const BinnedColumn& column : columns) {
    // The order only says again what a run or a chromosome has said.
    const auto is_of_text = [](const ScoredAssociation& one) {
      return !one.association.level.empty();
    };
    if (column.name.empty() && std::ranges::any_of(found, is_of_text)) continue;
    double tests = 0;
    const BinContrast best = search.strongest(column, tests);
    tests *= searches;
    // Dependence only raises a p-value, so most contrasts need not have theirs measured.
    if (best.split == kNone || tests * std::erfc(std::sqrt(best.statistic / 2)) > kAssociationLevel)
      continue;
    const std::vector<ContrastPoint> series = search.series(column, best);
    ConflictAssociation association = association_of(column, best, series);
    association.p_value =
        tests * dependent_contrast_p_value(series, column.bins() > kMostPlannedGroups);
    if (association.p_value <= kAssociationLevel)
      found.push_back({std::move(association), best.score});
  }
  return found;
}

}  // namespace

std::vector<ConflictAssociation> find_associations(const TreeSet& trees, const Conflicts& found,
                                                   const Table& covariates,
                                                   const Context& context) {
  const std::size_t conflicts = std::min(found.conflicts.size(), kMostConflictsTested);
  if (conflicts == 0) return {};
  std::vector<BinnedColumn> columns = bin_columns(trees, covariates);
  std::erase_if(columns, [&](const BinnedColumn& column) {
    return column.bins() < 2 || column.levels.size() == trees.size();
  });
  std::vector<std::vector<ScoredAssociation>> of_conflict(conflicts);
  parallel_for(context, conflicts, [&](std::size_t rank) {
    of_conflict[rank] =
        associations_of_conflict(ContrastSearch(trees, found.conflicts[rank]), columns,
                                 static_cast<double>(conflicts * columns.size()));
  });
  std::vector<ScoredAssociation> scored;
  for (Index rank = 0; rank < conflicts; ++rank) {
    for (ScoredAssociation& one : of_conflict[rank])
      scored.emplace_back(std::move(one)).association.conflict = rank;
  }
  std::ranges::stable_sort(scored, std::greater{}, [](const ScoredAssociation& one) {
    return std::pair(!one.association.level.empty(), one.score);
  });
  std::vector<ConflictAssociation> associations;
  associations.reserve(scored.size());
  for (ScoredAssociation& one : scored) associations.push_back(std::move(one.association));
  return associations;
}

}  // namespace treeatlas
