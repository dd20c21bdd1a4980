#pragma once

// Being started by mpirun or srun. `join_ranks` is all that differs between the two programs:
// plain/ has that of treeatlas, and mpi/ that of treeatlas-mpi.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "space/team.hpp"

namespace treeatlas::cli {

inline constexpr int kFailure = 1;
inline constexpr int kBadInput = 2;

struct Outcome {
  int status = 0;
  /// Empty unless it failed.
  std::string error;
};

class Ranks : public Team {
 public:
  /// Every rank's last call. It returns once all have made it.
  virtual void leave(const Outcome& outcome) = 0;
};

/// Null if this process is to run its command alone.
std::unique_ptr<Ranks> join_ranks(char** argv);

struct Launch {
  std::size_t rank;
  std::size_t size;
};

/// What a launcher's environment says, if it has started several processes.
std::optional<Launch> launch_of_several();

/// Ends every process of the launch, with one message: the first throws `InputError`.
[[noreturn]] void refuse_launch(const Launch& launch, const std::string& reason);

}  // namespace treeatlas::cli
