// Distance matrices as text and npy, and alignments as FASTA, PHYLIP, NEXUS and Clustal.

#include <cmath>

#include "fuzz.hpp"
#include "io/sequences_or_matrix.hpp"

namespace treeatlas::fuzz {
namespace {

void require_sound(const Alignment& alignment) {
  require(alignment.names.size() == alignment.sequences.size(), "each sequence has a name");
  for (const std::string& sequence : alignment.sequences)
    require(!sequence.empty() && sequence.size() == alignment.sequences[0].size(), "one length");
}

void require_sound(const NamedMatrix& matrix) {
  const Matrix& distances = matrix.distances;
  require(distances.rows() == distances.cols(), "the matrix is square");
  require(distances.rows() == matrix.names.size(), "each row has a name");
  for (std::size_t i = 0; i < distances.rows(); ++i) {
    require(distances(i, i) == 0, "the diagonal is 0");
    for (std::size_t j = 0; j < i; ++j) {
      const double lower = distances(i, j);
      require(std::isnan(lower) ? std::isnan(distances(j, i)) : lower == distances(j, i),
              "the matrix is symmetric");
      require(!(lower < 0) && !std::isinf(lower), "distances are finite and not negative");
    }
  }
}

}  // namespace
}  // namespace treeatlas::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace treeatlas::fuzz;
  const treeatlas::Context context = holding(text_of(data, size));
  using treeatlas::MatrixValues;
  for (const MatrixValues values : {MatrixValues::kUnstated, MatrixValues::kIdentities}) {
    const auto read =
        unless_refused([&] { return read_sequences_or_matrix(kPath, context, values); });
    if (read) std::visit([](const auto& each) { require_sound(each); }, *read);
  }
  return 0;
}
