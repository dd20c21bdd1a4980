#include "launch.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "treeatlas/base/error.hpp"

namespace treeatlas::cli {

std::optional<Launch> launch_of_several() {
  // Open MPI; MPICH and its relatives; Slurm, which may have started either.
  constexpr std::array<std::array<const char*, 2>, 3> kVariables{
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
       {"PMI_RANK", "PMI_SIZE"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}};
  for (const auto& [rank_name, size_name] : kVariables) {
    const char* const rank = std::getenv(rank_name);
    const char* const size = std::getenv(size_name);
    if (rank == nullptr || size == nullptr) continue;
    const Launch launch{std::strtoul(rank, nullptr, 10), std::strtoul(size, nullptr, 10)};
    return launch.size > 1 ? std::optional(launch) : std::nullopt;
  }
  return std::nullopt;
}

void refuse_launch(const Launch& launch, const std::string& reason) {
  if (launch.rank == 0)
    throw InputError(fmt::format("started {} times at once, {}", launch.size, reason));
  // A launcher may kill the first, before it has spoken, as soon as another fails.
  std::this_thread::sleep_for(std::chrono::seconds(1));
  std::_Exit(kBadInput);
}

}  // namespace treeatlas::cli
