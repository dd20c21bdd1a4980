// The program without MPI. Under a launcher it becomes treeatlas-mpi, if that is beside it.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/system.hpp"
#include "launch.hpp"

namespace treeatlas::cli {
namespace {

/// A script that each rank runs passes the launcher's environment on to us, though it may be giving
/// each a job of its own. Where the parent cannot be seen, the environment is believed.
bool parent_is_launcher() {
  constexpr std::array<std::string_view, 7> kLaunchers{"hydra", "mpiexec",   "mpirun",    "orte",
                                                       "prte",  "pmi_proxy", "slurmstepd"};
  const std::string name = parent_program_name();
  if (name.empty()) return true;
  return std::ranges::any_of(kLaunchers, [&](auto start) { return name.starts_with(start); });
}

bool is_told_to_run_alone() {
  const char* const setting = std::getenv("TREEATLAS_MPI");
  return setting != nullptr && std::string_view(setting) == "0";
}

}  // namespace

std::unique_ptr<Ranks> join_ranks(char** argv) {
  const std::optional<Launch> launch = launch_of_several();
  if (!launch || is_told_to_run_alone() || !parent_is_launcher()) return nullptr;
  std::filesystem::path own = own_program();
  if (own.empty()) own = argv[0];
  execvp(own.replace_filename("treeatlas-mpi").c_str(), argv);
  refuse_launch(*launch,
                "but there is no treeatlas-mpi beside this program, so each would do all the work; "
                "build it with -DTREEATLAS_MPI=ON, or start one process, which uses every core. If "
                "each has a job of its own, set TREEATLAS_MPI=0");
}

}  // namespace treeatlas::cli
