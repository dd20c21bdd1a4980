// The L1 (Robinson & Foulds 1979) and L2 (Kuhner & Felsenstein 1994) distances between the branch
// lengths of all splits, pendant edges included.

#include "metrics/metrics.hpp"
#include "metrics/split_vector_distance.hpp"

namespace treeatlas {
namespace {

SplitVector branch_lengths(SplitVector::Norm norm) {
  return {norm, true, [](const Clades& tree, std::vector<double>& out) { out = tree.lengths; }};
}

}  // namespace

std::unique_ptr<Distances> prepare_wrf(const TreeSet& trees, const MetricOptions& options,
                                       const Context& context) {
  return prepare_split_vectors(trees, options, branch_lengths(SplitVector::Norm::kL1), context);
}

std::unique_ptr<Distances> prepare_kf(const TreeSet& trees, const MetricOptions& options,
                                      const Context& context) {
  return prepare_split_vectors(trees, options, branch_lengths(SplitVector::Norm::kL2), context);
}

}  // namespace treeatlas
