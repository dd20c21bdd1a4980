#include "commands/build/patient_calls.hpp"

#include <algorithm>
#include <memory>

#include "commands/build/mutation_calls.hpp"
#include "genealogy/built_trees.hpp"

namespace treeatlas {
namespace {

std::size_t mutations_in(const Calls& calls, std::size_t sample) {
  return static_cast<std::size_t>(std::ranges::count(calls.rows[sample], kPresent));
}

bool is_normal_sample(const Calls& calls, std::size_t sample, const std::string& asked) {
  const std::string& name = calls.samples[sample];
  const std::string& role = calls.roles[sample];
  if (!asked.empty())
    return plain_form(asked) == plain_form(name) || plain_form(asked) == plain_form(role);
  if (is_named_normal(name)) return true;
  // Blood is the tumour in a leukaemia, and N may be a node, so those must have few mutations.
  const std::size_t others = calls.count(kPresent) - mutations_in(calls, sample);
  return may_be_normal_role(role) &&
         (says_normal(role) || 2 * mutations_in(calls, sample) * (calls.rows.size() - 1) < others);
}

/// Orders the mutations by their calls, so that the table's order does not change a resample.
void sort_mutations(Calls& calls) {
  const std::vector<Index> by_name = order_by_name(calls.samples);
  std::vector<std::string> patterns(calls.mutations);
  for (const Index sample : by_name) {
    for (std::size_t i = 0; i < calls.mutations; ++i) patterns[i] += calls.rows[sample][i];
  }
  std::ranges::sort(patterns);
  for (std::size_t place = 0; place < by_name.size(); ++place) {
    for (std::size_t i = 0; i < calls.mutations; ++i)
      calls.rows[by_name[place]][i] = patterns[i][place];
  }
}

Matrix distances_where_all_known(std::span<const std::string> rows, std::span<const Index> chosen) {
  Matrix distances(chosen.size(), chosen.size());
  for (std::size_t i = 0; i < rows.front().size(); ++i) {
    if (std::ranges::any_of(chosen, [&](Index row) { return rows[row][i] == kUnknownCall; }))
      continue;
    for (std::size_t a = 0; a < chosen.size(); ++a) {
      for (std::size_t b = 0; b < chosen.size(); ++b)
        distances(a, b) += rows[chosen[a]][i] == rows[chosen[b]][i] ? 0 : 1;
    }
  }
  return distances;
}

}  // namespace

std::size_t Calls::count(char call) const {
  std::size_t sum = 0;
  for (const std::string& row : rows)
    sum += static_cast<std::size_t>(std::ranges::count(row, call));
  return sum;
}

bool Calls::are_nearly_all_unknown() const { return are_nearly_all(count(kUnknownCall), stated); }

void settle_normal(Calls& calls, const MutationColumns& columns, std::size_t line) {
  for (Index sample = 0; sample < calls.samples.size(); ++sample) {
    if (is_normal_sample(calls, sample, columns.normal) &&
        (calls.normal == kNone ||
         std::pair(mutations_in(calls, sample), calls.samples[sample]) <
             std::pair(mutations_in(calls, calls.normal), calls.samples[calls.normal])))
      calls.normal = sample;
  }
  if (calls.normal != kNone || !columns.with_normal) return;
  calls.normal = 0;
  calls.samples.insert(calls.samples.begin(), "normal");
  calls.roles.insert(calls.roles.begin(), "");
  calls.lines.insert(calls.lines.begin(), line);
  calls.rows.insert(calls.rows.begin(), std::string(calls.mutations, kAbsent));
}

Evidence evidence_of_calls(Calls calls, const std::string& file, const Context& context) {
  sort_mutations(calls);
  Evidence evidence =
      evidence_of({file, calls.samples, calls.lines, calls.rows}, Substitution::kHamming, context);
  evidence.unit = "mutation";
  evidence.normal = calls.normal;
  evidence.roles = std::move(calls.roles);
  if (calls.count(kUnknownCall) > 0) {
    evidence.known_in_all =
        [rows = std::make_shared<const std::vector<std::string>>(std::move(calls.rows))](
            std::span<const Index> chosen) { return distances_where_all_known(*rows, chosen); };
  }
  return evidence;
}

}  // namespace treeatlas
