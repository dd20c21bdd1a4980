#include "treeatlas/analysis/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "commands/audit/audit_tests.hpp"
#include "present/json_parts.hpp"

namespace treeatlas {
namespace {

using auditing::Estimate;

constexpr std::array<std::string_view, 6> kPublishedMetrics{"cid",  "quartet", "rf",
                                                            "path", "kc",      "sv"};

enum class Better : std::uint8_t { kLower, kHigher };

struct Test {
  std::string_view name;
  Estimate (*run)(const auditing::Subject&);
  Better better;
  /// For each of `kPublishedMetrics`, from Smith's TreeDistData package. It stores the scores of
  /// cluster recovery under the wrong names, which are put right here; see docs/audit.md.
  std::array<double, kPublishedMetrics.size()> published;
  /// In the mean rank.
  double weight = 1;
};

using enum Better;

// clang-format off
constexpr std::array<Test, 11> kTests{{
    {"move-length", auditing::length_of_move, kLower, {8, 94, 0, 126, 360, 188}},
    {"leaves-moved", auditing::leaves_moved, kLower, {0, 17, 289, 0, 11, 2}},
    {"saturation", auditing::saturation, kLower, {1, 1, 86'336, 1, 3, 1}},
    {"sensitivity", auditing::sensitivity, kHigher, {28'939, 200, 6, 302, 581, 541}},
    {"shape", auditing::shape_effect, kLower, {0.0079, 0.00024, 0.024, 0.488, 0.350, 0.0556}},
    {"balance", auditing::balance_effect, kLower, {0.0014, 0.0007, 0.00027, 0.027, 0.375, 0.004}},
    {"clusters", auditing::cluster_recovery, kHigher, {65.6, 52.8, 33.9, 27.7, 23.6, 41.5}},
    {"bullseye-subsampled", auditing::bullseye_subsampled, kHigher,
     {650, 626, 410, 633, 573, 588}, 0.5},
    {"bullseye-miscoded", auditing::bullseye_miscoded, kHigher,
     {941, 809, 781, 704, 598, 709}, 0.5},
    {"spr-walk", auditing::walk_correlation, kHigher, {0.771, 0.739, 0.744, 0.536, 0.482, 0.608}},
    {"random-pairs", auditing::random_pair_spread, kLower, {1.60, 1.59, 0, 18.8, 35.2, 2.20}},
}};
// clang-format on

/// Those of `all` that are `named`, in the order given and once each; "all" names every one.
template <typename Item, typename Find>
std::vector<const Item*> chosen(const std::vector<std::string>& names,
                                const std::vector<std::string>& all, const Find& find) {
  std::vector<const Item*> items;
  for (const std::string& given : names) {
    const std::string name = lower_case(trim(given));
    for (const std::string& one : name == "all" ? all : std::vector{name}) {
      const Item* const item = &find(one);
      if (std::ranges::count(items, item) == 0) items.push_back(item);
    }
  }
  return items;
}

std::vector<const Metric*> chosen_metrics(const std::vector<std::string>& names) {
  std::vector<std::string> labelled;
  for (const Metric& metric : metrics()) {
    if (!metric.unlabelled) labelled.emplace_back(metric.name);
  }
  const std::string choices = listed(labelled, labelled.size());
  if (names.empty()) throw InputError("name a metric to audit; the choices are " + choices);
  return chosen<Metric>(names, labelled, [&](const std::string& name) -> const Metric& {
    const Metric& metric = find_metric(name);
    if (!metric.unlabelled) return metric;
    throw InputError(fmt::format(
        "'{}' ignores the names of the leaves, which the tests move about; choose among {}", name,
        choices));
  });
}

const Test& find_test(const std::string& name) {
  const auto* const found = std::ranges::find(kTests, name, &Test::name);
  if (found != kTests.end()) return *found;
  throw InputError(fmt::format("there is no test {}; the choices are {}", excerpt(name),
                               listed(audit_test_names(), kTests.size())));
}

AuditScore run_test(const Test& test, const Metric& metric, const AuditOptions& options,
                    const Context& context) {
  context.stop_if_asked();
  // Only the first published test leaves the information distances in bits.
  const Estimate found =
      test.run({metric, test.run != auditing::length_of_move, options.scale, options.seed, context,
                fmt::format("{} of {}", test.name, metric.name)});
  AuditScore score{std::string(test.name), std::string(metric.name), found.value, found.error,
                   found.samples};
  score.higher_is_better = test.better == kHigher;
  for (std::size_t i = 0; i < kPublishedMetrics.size(); ++i) {
    if (found.comparable && kPublishedMetrics[i] == metric.name)
      score.published = test.published[i];
  }
  const double error = std::hypot(found.error, found.published_error);
  if (error > 0) score.z = (score.score - score.published) / error;
  return score;
}

/// Random pairs have no spread when most are at the maximum, which is no merit.
bool is_saturated(const AuditScore& score) {
  return score.test == "random-pairs" && score.score == 0;
}

void rank_scores(std::span<AuditScore> scores) {
  const auto is_ranked = [](const AuditScore& score) {
    return !std::isnan(score.score) && !is_saturated(score);
  };
  for (AuditScore& score : scores) {
    if (!is_ranked(score)) continue;
    // It is tied with itself.
    score.rank = 0.5;
    for (const AuditScore& other : scores) {
      const double lead = (other.score - score.score) * (score.higher_is_better ? 1 : -1);
      const double error = std::hypot(score.standard_error, other.standard_error);
      const double noise = std::isnan(error) ? 0 : 2 * error;
      if (is_saturated(other) || lead < -noise || std::isnan(lead)) continue;
      score.rank += lead > noise ? 1 : 0.5;
    }
  }
  // Those left out share the last places.
  const auto last = static_cast<double>(std::ranges::count_if(scores, is_ranked) + 1);
  for (AuditScore& score : scores) {
    if (!is_ranked(score)) score.rank = (last + static_cast<double>(scores.size())) / 2;
  }
}

std::vector<MeanRank> overall_ranking(std::span<const AuditScore> scores, std::size_t metrics) {
  std::vector<double> sums(metrics);
  double weights = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const double weight = find_test(scores[i].test).weight;
    sums[i % metrics] += weight * scores[i].rank;
    if (i % metrics == 0) weights += weight;
  }
  std::vector<MeanRank> ranking;
  for (std::size_t metric = 0; metrics > 1 && metric < metrics; ++metric)
    ranking.push_back({scores[metric].metric, sums[metric] / weights});
  std::ranges::stable_sort(ranking, {}, &MeanRank::rank);
  return ranking;
}

std::vector<std::string> caveats_of(const Audit& result, std::span<const Metric* const> metrics) {
  std::vector<std::string> caveats;
  const auto say_if = [&](const auto& holds, std::string_view caveat) {
    if (std::ranges::any_of(result.scores, holds)) caveats.emplace_back(caveat);
  };
  say_if([](const AuditScore& s) { return s.test.starts_with("bullseye"); },
         "the bullseye infers its trees by neighbour joining, and the published one by parsimony, "
         "so compare the order of the metrics and not their scores");
  say_if([](const AuditScore& s) { return s.test == "clusters"; },
         "cluster recovery is by k-medoids and by complete, single and average linkage; the "
         "published scores are for those four, under names that are corrected from their source");
  say_if(
      [&](const AuditScore& s) {
        return result.scale < 1 && (s.test == "saturation" || s.test == "sensitivity");
      },
      "below a scale of 1, saturation and sensitivity count fewer trees than were published");
  say_if(is_saturated,
         "a spread of 0 among random pairs means that most are at the maximum, and ranks last");
  for (const Metric* metric : metrics) {
    if (metric->uses_lengths({}))
      caveats.push_back(
          fmt::format("for '{}', every edge has length 1, so the tests see only "
                      "how it responds to topology",
                      metric->name));
    if (metric->matches_information)
      caveats.push_back(fmt::format("'{}' is normalised, except in move-length", metric->name));
    if (metric->approximation != nullptr)
      caveats.push_back(fmt::format("'{}' is approximate on trees of these sizes", metric->name));
  }
  return caveats;
}

Table table_of(const std::vector<AuditScore>& scores) {
  Table table;
  table.add_each("test", scores, &AuditScore::test);
  table.add_each("metric", scores, &AuditScore::metric);
  table.add_each("score", scores, &AuditScore::score);
  table.add_each("standard_error", scores, &AuditScore::standard_error);
  table.add_each("samples", scores, &AuditScore::samples);
  table.add_each("published", scores, &AuditScore::published);
  table.add_each("z", scores, &AuditScore::z);
  table.add_each("better", scores,
                 [](const AuditScore& s) { return s.higher_is_better ? "higher" : "lower"; });
  table.add_each("rank", scores, &AuditScore::rank);
  return table;
}

}  // namespace

std::vector<std::string> audit_test_names() {
  std::vector<std::string> names;
  names.reserve(kTests.size());
  for (const Test& test : kTests) names.emplace_back(test.name);
  return names;
}

Audit audit(const AuditOptions& options, const Context& context) {
  if (std::isnan(options.scale) || options.scale <= 0 ||
      options.scale >= AuditOptions::kMostScale) {
    throw InputError(
        fmt::format("--scale takes a number above 0 and below {}", AuditOptions::kMostScale));
  }
  const std::vector<const Metric*> metrics = chosen_metrics(options.metrics);
  const std::vector<std::string> all = audit_test_names();
  Audit result{.scale = options.scale};
  for (const Test* test :
       chosen<Test>(options.tests.empty() ? all : options.tests, all, find_test)) {
    for (const Metric* metric : metrics)
      result.scores.push_back(run_test(*test, *metric, options, context));
    if (metrics.size() > 1) rank_scores(std::span(result.scores).last(metrics.size()));
  }
  result.ranking = overall_ranking(result.scores, metrics.size());
  result.caveats = caveats_of(result, metrics);
  return result;
}

Table score_table(const Audit& result) {
  std::vector<AuditScore> rows = result.scores;
  const std::vector<MeanRank>& ranking = result.ranking;
  for (const auto& [metric, mean] : ranking) {
    const auto [first, end] = std::ranges::equal_range(ranking, mean, {}, &MeanRank::rank);
    const auto places = (first - ranking.begin()) + (end - ranking.begin()) + 1;
    rows.push_back({.test = "overall",
                    .metric = metric,
                    .score = mean,
                    .samples = result.scores.size() / ranking.size(),
                    .rank = static_cast<double>(places) / 2});
  }
  return table_of(rows);
}

std::string verdict(const Audit& result) {
  std::string text;
  for (const auto& [metric, mean] : result.ranking) {
    text += fmt::format("{} {} ({:.2f})", text.empty() ? "by mean rank, best first:" : ",", metric,
                        mean);
  }
  return text;
}

std::string to_json(const Audit& result, const Provenance& provenance) {
  Json json = measured_document(provenance, std::nullopt, result.caveats);
  json["scale"] = result.scale;
  json["scores"] = json_of_table(table_of(result.scores));
  json["ranking"] = {{"metric", array_of(result.ranking, &MeanRank::metric)},
                     {"mean_rank", array_of(result.ranking, &MeanRank::rank)}};
  return text_of(json);
}

}  // namespace treeatlas
