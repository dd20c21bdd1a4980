// What a cohort's roles show, for a reader who knows tumours and not tree space.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "commands/build/roles.hpp"
#include "stats/descriptive.hpp"
#include "tree/clades.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr double kClearContrast = 0.05;
/// The signed-rank test of fewer patients cannot reach that, even if they all go one way.
constexpr std::size_t kFewestForContrast = 6;
constexpr std::size_t kMostPatientsNamed = 6;

/// "P and BM", or "P, LN and BM".
std::string in_words(std::span<const std::string> items) {
  if (items.size() == 1) return items.front();
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

/// Of the patients' values that are known, as a number of mutations.
template <typename Value>
std::string median_over(const RoleCohort& cohort, const Value& value) {
  std::vector<double> known;
  for (const PatientRoles& patient : cohort.patients) {
    if (const double own = value(patient); !std::isnan(own)) known.push_back(own);
  }
  std::ranges::sort(known);
  const double median = quantile(known, 0.5);
  return fmt::format("{}", median < 10 ? std::round(10 * median) / 10 : std::round(median));
}

std::string on_cohort(const RoleCohort& cohort) {
  const std::size_t count = cohort.patients.size();
  const auto [least, most] = std::ranges::minmax(cohort.patients, {}, &PatientRoles::subtrees);
  std::string text = fmt::format("{} {} samples of {}.", counted(count, "patient"),
                                 count == 1 ? "has" : "have", in_words(cohort.roles));
  if (most.subtrees == 1) return text;
  return text + fmt::format(
                    " Each patient counts once, as the mean over the {}{} ways to take one "
                    "sample of each{}.",
                    least.subtrees < most.subtrees ? fmt::format("{} to ", least.subtrees) : "",
                    most.subtrees,
                    cohort.is_sampled ? ", drawn at random where there are more" : "");
}

std::string on_left_out(const RoleCohort& cohort) {
  std::map<std::string, std::vector<std::string>> by_lack;
  for (const auto& [patient, lacking] : cohort.left_out) by_lack[lacking].push_back(patient);
  std::vector<std::string> parts;
  for (const auto& [lacking, patients] : by_lack)
    parts.push_back(fmt::format("with no {}: {}", lacking, listed(patients, 12)));
  std::string others = cohort.other_roles.empty() ? ""
                                                  : fmt::format("Samples of {} are not compared.",
                                                                listed(cohort.other_roles, 8));
  if (parts.empty()) return others;
  return fmt::format("Left out, {}.{}{}", fmt::join(parts, "; "), others.empty() ? "" : " ",
                     others);
}

/// Which patients share the least and the most.
std::string on_shares(const RoleCohort& cohort) {
  std::vector<std::pair<double, std::string>> shares;
  for (std::size_t i = 0; i < cohort.patients.size(); ++i) {
    const PatientRoles& patient = cohort.patients[i];
    const double total = patient.shared + patient.roles[0].own + patient.roles[1].own;
    if (total > 0) shares.emplace_back(patient.shared / total, cohort.means.info(i).name);
  }
  if (shares.empty()) return "";
  const auto [least, most] = std::ranges::minmax(shares);
  if (percent(least.first) == percent(most.first))
    return fmt::format(" The shared ones are {} of the two samples' mutations.",
                       percent(most.first));
  return fmt::format(" The shared ones are from {} of the two samples' mutations ({}) to {} ({}).",
                     percent(least.first), least.second, percent(most.first), most.second);
}

std::string on_edges(const RoleCohort& cohort) {
  std::vector<std::string> own;
  for (std::size_t role = 0; role < cohort.roles.size(); ++role) {
    own.push_back(fmt::format(
        "{} {}to {}",
        median_over(cohort, [&](const PatientRoles& patient) { return patient.roles[role].own; }),
        role == 0 ? "are private " : "", cohort.roles[role]));
  }
  const char* const opening = cohort.patients.size() > 1 ? "In medians over the patients, " : "";
  if (!cohort.has_normal)
    return as_sentence(fmt::format("{}mutations: {}", opening, in_words(own)));
  const std::string shared =
      median_over(cohort, [](const PatientRoles& patient) { return patient.shared; });
  if (!cohort.has_counts()) {
    return as_sentence(fmt::format("{}the trunk has {} mutations, and {}, by neighbour joining",
                                   opening, shared, in_words(own)));
  }
  return as_sentence(fmt::format("{}one sample of {} and one of {} share {} mutations; {}", opening,
                                 cohort.roles[0], cohort.roles[1], shared, in_words(own))) +
         on_shares(cohort);
}

/// Completes a sentence that says in how many patients one role has more.
std::string on_contrast(const SignedRanks& found) {
  if (found.above + found.below < kFewestForContrast) return "too few to rule out chance";
  return fmt::format("{} (p = {:.2g}, Wilcoxon's signed-rank test)",
                     found.p_value <= kClearContrast ? "a clear difference" : "no clear difference",
                     found.p_value);
}

std::string on_private(const RoleCohort& cohort) {
  if (!cohort.has_counts() || cohort.patients.size() < 2) return "";
  const SignedRanks found = contrast_of_roles(cohort, &RoleSamples::own);
  const std::size_t ahead = found.below > found.above ? 1 : 0;
  const std::size_t ties = found.pairs - found.above - found.below;
  return fmt::format("In {} of the {} patients, {} has more private mutations than {}{}: {}.",
                     std::max(found.above, found.below), found.pairs, cohort.roles[ahead],
                     cohort.roles[1 - ahead],
                     ties > 0 ? fmt::format(", and in {} as many", ties) : "", on_contrast(found));
}

std::string on_heterogeneity(const RoleCohort& cohort) {
  if (cohort.roles.size() != 2) return "";
  const SignedRanks found = contrast_of_roles(cohort, &RoleSamples::within);
  if (found.pairs == 0) return "";
  const auto within = [&](std::size_t role) {
    return median_over(cohort, [&](const PatientRoles& patient) {
      return std::isnan(patient.roles[1 - role].within) ? kNA : patient.roles[role].within;
    });
  };
  std::string text = as_sentence(fmt::format(
      "{}two samples of {} from one patient differ by {} mutations, and two of {} by {}",
      found.pairs > 1 ? "in medians, " : "", cohort.roles[0], within(0), cohort.roles[1],
      within(1)));
  if (found.pairs == 1) return text;
  return text +
         fmt::format(" In {} of the {} patients with several of each, {} is the more varied: {}.",
                     std::max(found.above, found.below), found.pairs,
                     cohort.roles[found.below > found.above ? 1 : 0], on_contrast(found));
}

std::string on_role_clades(const RoleCohort& cohort) {
  std::vector<std::string> parts;
  for (std::size_t role = 0; role < cohort.roles.size(); ++role) {
    std::array<std::vector<std::string>, 2> by_answer;
    for (std::size_t i = 0; i < cohort.patients.size(); ++i) {
      if (const std::optional<bool> is_clade = cohort.patients[i].roles[role].are_clade)
        by_answer[*is_clade ? 1 : 0].push_back(cohort.means.info(i).name);
    }
    const auto& [no, yes] = by_answer;
    if (no.empty() && yes.empty()) continue;
    const bool names_yes = yes.size() < no.size();
    const std::string named = listed(names_yes ? yes : no, kMostPatientsNamed);
    parts.push_back(fmt::format(
        "{}of {}{} in {} of {}{}", parts.empty() ? "the samples " : "those ", cohort.roles[role],
        parts.empty() ? " are one clade (monophyletic)" : "", yes.size(), yes.size() + no.size(),
        named.empty() ? "" : fmt::format(" ({}{})", names_yes ? "" : "not ", named)));
  }
  return parts.empty() ? ""
                       : fmt::format("In the patients' whole trees, {}.", fmt::join(parts, "; "));
}

/// The clades of the patients' mean trees.
std::string on_sisters(const RoleCohort& cohort) {
  constexpr std::size_t kMostClades = 3;
  if (cohort.has_counts() || !cohort.has_normal) return "";
  std::map<std::vector<Index>, std::size_t> counts;
  for (const Tree& mean : cohort.means.trees()) {
    const Clades clades = clades_of(mean, {});
    for (const Clade& clade : clades.splits()) {
      std::vector<Index> roles(std::from_range, clades.leaves_of(clade));
      std::ranges::sort(roles);
      ++counts[roles];
    }
  }
  if (counts.empty()) return "In no patient's mean tree do some roles branch off together.";
  std::vector<std::pair<std::vector<Index>, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.second; });
  std::vector<std::string> parts;
  for (const auto& [roles, count] : std::span(ranked).first(std::min(kMostClades, ranked.size()))) {
    parts.push_back(fmt::format("{}{} in {}", in_words(pick(cohort.roles, roles)),
                                parts.empty() ? " branch off together" : "", count));
  }
  return fmt::format("Of {}, {}.", counted(cohort.patients.size(), "mean tree"),
                     fmt::join(parts, "; "));
}

}  // namespace

std::vector<std::string> verdict(const RoleCohort& cohort) {
  std::vector<std::string> lines{
      on_cohort(cohort),        on_left_out(cohort), on_edges(cohort),      on_private(cohort),
      on_heterogeneity(cohort), on_sisters(cohort),  on_role_clades(cohort)};
  lines.emplace_back(
      "Purity, depth and copy number were not looked at: a mutation that one sample missed or lost "
      "counts as private to the other. --min-value and --min-reads set what counts as present.");
  std::erase(lines, "");
  return lines;
}

std::vector<std::string> on_patients(std::span<const Evidence> evidence, bool are_rooted) {
  const std::vector<std::pair<std::string, std::size_t>> census = role_census(evidence);
  std::vector<std::string> lines;
  if (evidence.size() > 1) {
    const auto leaves = [](const Evidence& patient) { return patient.matrix.names.size(); };
    const auto [least, most] = std::ranges::minmax_element(evidence, {}, leaves);
    lines.push_back(
        fmt::format("{} patients have a tree each, with {}{} leaves{}.", evidence.size(),
                    leaves(*least) < leaves(*most) ? fmt::format("{} to ", leaves(*least)) : "",
                    leaves(*most), are_rooted ? ", rooted on the normal" : ""));
  }
  if (census.size() < 2) return lines;
  std::vector<std::string> roles;
  roles.reserve(census.size());
  for (const auto& [role, patients] : census)
    roles.push_back(fmt::format("{} ({})", role, counted(patients, "patient")));
  lines.push_back(fmt::format("The roles are {}. To compare the first two, add --roles '{},{}'.",
                              listed(roles, 8), census[0].first, census[1].first));
  return lines;
}

}  // namespace treeatlas
