// A team over MPI. Rank 0 leads. An error in MPI itself, or the death of a rank, ends the whole job
// through the launcher.

#include <fmt/core.h>
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "base/digest.hpp"
#include "base/system.hpp"
#include "launch.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas::cli {
namespace {

/// A helper leaves with `kLeaving` plus its exit status, and the text of any error.
constexpr int kWork = 0;
constexpr int kLeaving = 1;

struct Message {
  int source;
  int tag;
  std::string text;
};

void send_to(int rank, int tag, std::string_view text) {
  MPI_Send(text.data(), static_cast<int>(text.size()), MPI_BYTE, rank, tag, MPI_COMM_WORLD);
}

/// It sleeps between looks, since MPI's own waiting spins on a core that the work needs.
Message next_message() {
  constexpr std::chrono::microseconds kLongestNap(1000);
  MPI_Status status;
  int has_come = 0;
  for (std::chrono::microseconds nap(10);; nap = std::min(2 * nap, kLongestNap)) {
    // The first look may only bring a message in.
    for (int look = 0; look < 2 && has_come == 0; ++look)
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status);
    if (has_come != 0) break;
    std::this_thread::sleep_for(nap);
  }
  int bytes = 0;
  MPI_Get_count(&status, MPI_BYTE, &bytes);
  Message message{status.MPI_SOURCE, status.MPI_TAG, std::string(bytes, '\0')};
  MPI_Recv(message.text.data(), bytes, MPI_BYTE, message.source, message.tag, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  return message;
}

class MpiRanks final : public Ranks {
 public:
  MpiRanks(int rank, int size, unsigned threads) : rank_(rank), size_(size), threads_(threads) {}

  std::size_t size() const override { return size_; }
  bool leads() const override { return rank_ == 0; }
  unsigned threads() const override { return threads_; }

  std::string ask(std::string_view request) override { return exchange(kWork, request); }

  void serve(const std::function<std::string(std::string_view)>& answer) override {
    while (gone_ < size_ - 1) {
      const Message message = next_message();
      if (message.tag == kWork) {
        reply(message, answer);
        continue;
      }
      ++gone_;
      if (message.text.empty() || is_leaving_) continue;
      const std::string error = fmt::format("rank {}: {}", message.source, message.text);
      if (message.tag == kLeaving + kBadInput) throw InputError(error);
      throw std::runtime_error(error);
    }
  }

  void leave(const Outcome& outcome) override {
    is_leaving_ = true;
    if (leads()) {
      serve([](std::string_view) { return std::string(); });
      for (int helper = 1; helper < size_; ++helper) send_to(helper, kLeaving, {});
    } else {
      exchange(kLeaving + outcome.status, outcome.error);
    }
    MPI_Finalize();
  }

 private:
  std::string exchange(int tag, std::string_view text) {
    const std::scoped_lock lock(mutex_);
    send_to(0, tag, text);
    return next_message().text;
  }

  /// The helper gets one even if `answer` throws, or it would wait for ever.
  static void reply(const Message& request,
                    const std::function<std::string(std::string_view)>& answer) {
    try {
      send_to(request.source, kWork, answer(request.text));
    } catch (...) {
      send_to(request.source, kWork, {});
      throw;
    }
  }

  int rank_;
  int size_;
  unsigned threads_;
  std::mutex mutex_;
  int gone_ = 0;
  bool is_leaving_ = false;
};

/// Equal for ranks that may run on the same cores of one machine.
std::uint64_t digest_of_cores() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size());
  const std::vector<int> cores = bound_cores();
  return digest(std::as_bytes(std::span(cores)), digest(std::as_bytes(std::span(host)), 0));
}

std::uint64_t digest_of_words(char** argv) {
  std::uint64_t result = 0;
  for (char** word = argv + 1; *word != nullptr; ++word)
    result = digest(std::as_bytes(std::span(std::string_view(*word))), result);
  return result;
}

int ranks_with_the_same(std::uint64_t value, int size) {
  std::vector<std::uint64_t> all(size);
  MPI_Allgather(&value, 1, MPI_UINT64_T, all.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
  return static_cast<int>(std::ranges::count(all, value));
}

}  // namespace

std::unique_ptr<Ranks> join_ranks(char** argv) {
  int threading = 0;
  int rank = 0;
  int size = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const bool has_one_command = ranks_with_the_same(digest_of_words(argv), size) == size;
  const auto neighbours = static_cast<unsigned>(ranks_with_the_same(digest_of_cores(), size));
  if (size > 1 && has_one_command && threading >= MPI_THREAD_SERIALIZED) {
    return std::make_unique<MpiRanks>(rank, size,
                                      std::max(1U, Context().concurrency() / neighbours));
  }
  MPI_Finalize();
  if (size > 1 && has_one_command) {
    refuse_launch({static_cast<std::size_t>(rank), static_cast<std::size_t>(size)},
                  "but this MPI library cannot be used with threads; build with another");
  }
  if (const std::optional<Launch> launch = launch_of_several(); launch && size == 1) {
    refuse_launch(
        *launch,
        "but MPI finds each alone; use the mpirun of the MPI that treeatlas-mpi was built "
        "with, or give srun the --mpi option that suits it");
  }
  return nullptr;
}

}  // namespace treeatlas::cli
