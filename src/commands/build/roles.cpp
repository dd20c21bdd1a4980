#include "commands/build/roles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "bhv/mean.hpp"
#include "commands/build/mutation_calls.hpp"
#include "commands/build/sample_sheets.hpp"
#include "genealogy/built_trees.hpp"
#include "tree/neighbour_joining.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

/// A sample that no sheet gives a role may be named after one.
const std::string& role_of_row(const Evidence& patient, std::size_t row) {
  return patient.roles[row].empty() ? patient.matrix.names[row] : patient.roles[row];
}

/// In the order of their names.
std::vector<Index> rows_of_role(const Evidence& patient, const RoleChoice& role) {
  std::vector<Index> rows = order_by_name(patient.matrix.names);
  std::erase_if(rows, [&](Index row) {
    return row == patient.normal || !role.takes(role_of_row(patient, row));
  });
  return rows;
}

void require_role(std::span<const Evidence> evidence, const RoleChoice& role) {
  const auto is_known = [&](const RoleChoice& choice) {
    return std::ranges::any_of(
        evidence, [&](const Evidence& patient) { return !rows_of_role(patient, choice).empty(); });
  };
  RoleChoice whole = role;
  whole.parts.clear();
  for (const std::string& part : is_known(whole) ? whole.parts : role.parts) {
    if (is_known(RoleChoice(part))) continue;
    std::vector<std::string> known;
    for (const auto& [name, patients] : role_census(evidence)) known.push_back(name);
    throw InputError(fmt::format(
        "no sample has the role {}; {}", excerpt(part),
        known.empty()
            ? "give the samples' roles in a sheet, with --meta and perhaps --role-column"
            : "choose among " + listed(known, 12) + ", or name another column with --role-column"));
  }
}

void require_apart(std::span<const Evidence> evidence, const RoleChoice& a, const RoleChoice& b) {
  const auto has_both = [&](const Evidence& patient) {
    const std::vector<Index> rows = rows_of_role(patient, a);
    return std::ranges::find_first_of(rows, rows_of_role(patient, b)) != rows.end();
  };
  if (plain_form(a.name) != plain_form(b.name) && std::ranges::none_of(evidence, has_both)) return;
  throw InputError(fmt::format("the roles {} and {} overlap; give each its own name and samples",
                               excerpt(a.name), excerpt(b.name)));
}

/// The normal is always a leaf, whether or not it is listed.
std::vector<RoleChoice> choose_roles(std::span<const Evidence> evidence,
                                     std::span<const std::string> items, bool has_normal) {
  std::vector<RoleChoice> roles;
  for (const std::string& item : items) {
    const RoleChoice role(item);
    const auto takes_normal = [&](const Evidence& patient) {
      return patient.normal != kNone && role.takes(role_of_row(patient, patient.normal));
    };
    if (has_normal && (says_normal(role.name) || std::ranges::any_of(evidence, takes_normal)))
      continue;
    if (role.name.empty()) throw InputError("--roles needs a name before each =");
    require_role(evidence, role);
    for (const RoleChoice& other : roles) require_apart(evidence, other, role);
    roles.push_back(role);
  }
  if (roles.size() < (has_normal ? 2 : 3)) {
    throw InputError(has_normal ? "--roles takes two roles or more besides the normal, as in "
                                  "--roles primary,metastasis"
                                : "without a normal sample, --roles takes three roles or more");
  }
  return roles;
}

/// The rows of each subtree: every way to take one for each leaf, or a sample of the ways.
std::vector<std::vector<Index>> ways_to_choose(std::span<const std::vector<Index>> rows_of_leaf,
                                               RandomStream random, bool& is_sampled) {
  double ways = 1;
  for (const std::vector<Index>& rows : rows_of_leaf) ways *= static_cast<double>(rows.size());
  const bool draws = ways > kMostSubtreesOfPatient;
  is_sampled = is_sampled || draws;
  std::vector<std::vector<Index>> all(draws ? kMostSubtreesOfPatient
                                            : static_cast<std::size_t>(ways));
  for (std::size_t way = 0; way < all.size(); ++way) {
    std::size_t rest = way;
    for (const std::vector<Index>& rows : rows_of_leaf) {
      all[way].push_back(rows[draws ? random.below(rows.size()) : rest % rows.size()]);
      rest /= rows.size();
    }
  }
  return all;
}

Matrix distances_among_rows(const Evidence& patient, std::span<const Index> rows) {
  return patient.known_in_all ? patient.known_in_all(rows) : patient.matrix.distances.among(rows);
}

double mean_distance_within(const Evidence& patient, std::span<const Index> rows) {
  if (rows.size() < 2) return kNA;
  const Matrix distances = patient.matrix.distances.among(rows);
  return std::ranges::fold_left(distances.values(), 0.0, std::plus()) /
         static_cast<double>(rows.size() * (rows.size() - 1));
}

bool is_clade_of(const Tree& tree, const std::set<TaxonId>& taxa) {
  const std::vector<Index> sizes = clade_sizes(tree);
  std::vector<std::size_t> held(sizes.size());
  for (Index i = 0; i < tree.root(); ++i) {
    const Node& node = tree.nodes()[i];
    if (taxa.contains(node.taxon)) held[i] = 1;
    if (held[i] == taxa.size()) return sizes[i] == taxa.size();
    held[node.parent] += held[i];
  }
  return false;
}

class RoleComparison {
 public:
  RoleComparison(std::span<const Evidence> evidence, const Built& whole,
                 std::span<const std::string> items)
      : evidence_(evidence),
        whole_(&whole),
        has_normal_(std::ranges::any_of(
            evidence, [](const Evidence& patient) { return patient.normal != kNone; })),
        roles_(choose_roles(evidence, items, has_normal_)),
        result_{.has_normal = has_normal_, .means = no_trees(), .clouds = no_trees()} {
    for (const RoleChoice& role : roles_) result_.roles.push_back(role.name);
    for (const auto& known : role_census(evidence)) {
      const auto takes_it = [&](const RoleChoice& role) { return role.takes(known.first); };
      if (std::ranges::none_of(roles_, takes_it)) result_.other_roles.push_back(known.first);
    }
  }

  RoleCohort run(const Context& context) && {
    for (std::size_t patient = 0; patient < evidence_.size(); ++patient) {
      add_patient(patient, context.quiet());
      context.progress("patients", patient + 1, evidence_.size());
    }
    if (!result_.patients.empty()) return std::move(result_);
    throw InputError(fmt::format("no patient has all of {}; choose fewer, or join roles as in A+B",
                                 listed(result_.roles, 12)));
  }

 private:
  /// The normal is the last leaf.
  TreeSet no_trees() const {
    const auto taxa = std::make_shared<Taxa>();
    for (const RoleChoice& role : roles_) taxa->intern(role.name);
    if (has_normal_) taxa->intern("normal");
    return TreeSet(taxa, {whole_->trees.runs().front()});
  }

  Tree as_written(const Tree& tree) const {
    return has_normal_ ? root_at_leaf(tree, static_cast<TaxonId>(roles_.size())) : tree;
  }

  void add_patient(std::size_t number, const Context& context) {
    const Evidence& patient = evidence_[number];
    std::vector<std::vector<Index>> rows_of_leaf;
    std::vector<std::string> lacking;
    for (const RoleChoice& role : roles_) {
      if (rows_of_leaf.emplace_back(rows_of_role(patient, role)).empty())
        lacking.push_back(role.name);
    }
    if (has_normal_) rows_of_leaf.push_back({patient.normal});
    if (has_normal_ && patient.normal == kNone) lacking.emplace_back("normal");
    if (!lacking.empty()) {
      result_.left_out.emplace_back(patient.name, fmt::to_string(fmt::join(lacking, " or ")));
      return;
    }
    const bhv::Sample cloud(add_cloud(number, rows_of_leaf, context), context);
    const std::size_t size = cloud.trees().size();
    const bhv::Point mean = bhv::mean(cloud, std::vector<double>(size, 1), {}, context);
    const TreeInfo& info = whole_->trees.info(number);
    result_.means.add(as_written(mean.to_tree(all_indices(rows_of_leaf.size()), false)),
                      {.name = info.name, .cells = info.cells});
    PatientRoles found{size, has_normal_ ? mean.pendants.back() : kNA};
    for (std::size_t role = 0; role < roles_.size(); ++role) {
      const std::vector<Index>& rows = rows_of_leaf[role];
      found.roles.push_back({rows.size(), mean.pendants[role], mean_distance_within(patient, rows),
                             are_clade(number, rows)});
    }
    result_.patients.push_back(std::move(found));
  }

  std::vector<Clades> add_cloud(std::size_t number,
                                std::span<const std::vector<Index>> rows_of_leaf,
                                const Context& context) {
    const Evidence& patient = evidence_[number];
    const TreeInfo& info = whole_->trees.info(number);
    std::vector<Clades> cloud;
    // One stream serves every patient, so that no order of the table changes a draw.
    for (const std::vector<Index>& rows :
         ways_to_choose(rows_of_leaf, {whole_->options.seed, 0}, result_.is_sampled)) {
      const Tree tree =
          without_empty_edges(neighbour_joining(distances_among_rows(patient, rows), context));
      cloud.push_back(clades_of(tree, {false, true}));
      result_.clouds.add(as_written(tree), {.name = fmt::format("{}.{}", info.name, cloud.size()),
                                            .cells = info.cells});
      result_.samples.push_back(fmt::to_string(
          fmt::join(pick(patient.matrix.names, std::span(rows).first(roles_.size())), ", ")));
    }
    return cloud;
  }

  std::optional<bool> are_clade(std::size_t number, std::span<const Index> rows) const {
    if (rows.size() < 2 || !has_normal_) return std::nullopt;
    std::set<TaxonId> taxa;
    for (const std::string& name : pick(evidence_[number].matrix.names, rows))
      taxa.insert(whole_->trees.taxa().find(name).value_or(kNone));
    return is_clade_of(whole_->trees[number], taxa);
  }

  std::span<const Evidence> evidence_;
  const Built* whole_;
  bool has_normal_;
  std::vector<RoleChoice> roles_;
  RoleCohort result_;
};

}  // namespace

std::vector<std::pair<std::string, std::size_t>> role_census(std::span<const Evidence> evidence) {
  std::vector<std::pair<std::string, std::size_t>> census;
  std::map<std::string, std::size_t> places;
  for (const Evidence& patient : evidence) {
    std::set<std::string_view> seen{""};
    for (std::size_t row = 0; row < patient.roles.size(); ++row) {
      const std::string& role = patient.roles[row];
      if (row == patient.normal || !seen.insert(role).second) continue;
      const auto [place, is_new] = places.try_emplace(role, census.size());
      if (is_new) census.emplace_back(role, 0);
      ++census[place->second].second;
    }
  }
  std::ranges::stable_sort(census, std::greater(), [](const auto& each) { return each.second; });
  return census;
}

RoleCohort compare_roles(std::span<const Evidence> evidence, const Built& whole,
                         std::span<const std::string> roles, const Context& context) {
  return RoleComparison(evidence, whole, roles).run(context);
}

SignedRanks contrast_of_roles(const RoleCohort& cohort, double RoleSamples::* value) {
  // Means of counts that are equal may differ in their last bits, and must still tie.
  constexpr double kGrain = 1e-6;
  std::vector<double> differences;
  for (const PatientRoles& patient : cohort.patients) {
    const double difference = patient.roles[0].*value - patient.roles[1].*value;
    if (!std::isnan(difference)) differences.push_back(std::round(difference / kGrain));
  }
  return signed_rank_test(differences);
}

}  // namespace treeatlas
