#include "space/shared_tiles.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <future>
#include <mutex>
#include <vector>

#include "treeatlas/base/error.hpp"

namespace treeatlas {
namespace {

/// Consecutive tiles.
struct Hand {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// A helper's thread sends this and then the cells of the tiles done. The reply is a `Hand`.
struct Request {
  std::uint64_t key = 0;
  Hand done;
  std::uint64_t wanted = 1;
};

template <typename T>
std::string_view as_message(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

template <typename T>
T head_of(std::string_view message) {
  T head;
  if (message.size() >= sizeof(T)) std::memcpy(&head, message.data(), sizeof(T));
  return head;
}

std::vector<double> cells_of(const TiledPairs& pairs, std::size_t number) {
  const auto [i, j] = pairs.tiling.pieces_of(number);
  Tile tile = pairs.tiling.tile(i, j);
  std::vector<double> cells(tile.rows.size() * tile.cols.size());
  tile.out = cells;
  pairs.distances->fill(tile);
  for (std::size_t i = 0; tile.upper_only && i < tile.rows.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) tile.at(i, j) = tile.at(j, i);
    tile.at(i, i) = 0;
  }
  return cells;
}

/// Hands out, in order, the tiles that were missing at the start.
class Dealer {
 public:
  Dealer(std::size_t tiles, const TileKeeper& keeper) : tiles_(tiles), keeper_(keeper) {
    for (std::size_t tile = 0; tile < tiles; ++tile) left_ += keeper.has(tile) ? 0 : 1;
  }

  std::size_t left() const { return left_; }

  Hand deal(std::size_t most) {
    const std::scoped_lock lock(mutex_);
    while (next_ < tiles_ && keeper_.has(next_)) ++next_;
    Hand hand{next_, 0};
    for (; hand.count < most && next_ < tiles_ && !keeper_.has(next_); ++next_) ++hand.count;
    left_ -= hand.count;
    return hand;
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    next_ = tiles_;
  }

 private:
  std::size_t tiles_;
  const TileKeeper& keeper_;
  std::mutex mutex_;
  std::size_t next_ = 0;
  std::atomic<std::size_t> left_ = 0;
};

void serve_helpers(const TiledPairs& pairs, TileKeeper& keeper, Dealer& dealer, Team& team) {
  // Hands shrink towards the end, so that all finish together.
  const std::size_t shares = 4 * team.size() * team.threads();
  const std::uint64_t key = pairs.key();
  std::vector<double> cells;
  team.serve([&](std::string_view message) {
    const auto request = head_of<Request>(message);
    if (request.key != key) {
      throw InputError(
          "the ranks read different trees; give them one copy of each file, which is no longer "
          "being written");
    }
    message.remove_prefix(sizeof(request));
    for (std::size_t i = 0; i < request.done.count; ++i) {
      cells.resize(pairs.tiling.cells_in(request.done.first + i));
      std::memcpy(cells.data(), message.data(), cells.size() * sizeof(double));
      message.remove_prefix(cells.size() * sizeof(double));
      keeper.keep(request.done.first + i, cells);
    }
    const Hand hand =
        dealer.deal(std::min<std::size_t>(request.wanted, dealer.left() / shares + 1));
    return std::string(as_message<Hand>({&hand, 1}));
  });
}

/// Asks for more tiles at a time until the wait for a reply is small beside the work.
void help_on_one_thread(const TiledPairs& pairs, std::uint64_t key, Team& team,
                        const std::atomic<bool>& has_failed) {
  constexpr std::chrono::milliseconds kEnoughWork(100);
  constexpr std::size_t kEnoughBytes = std::size_t{4} << 20U;
  Request request{.key = key};
  std::string message(sizeof(request), '\0');
  while (!has_failed) {
    std::memcpy(message.data(), &request, sizeof(request));
    request.done = head_of<Hand>(team.ask(message));
    if (request.done.count == 0) return;
    message.resize(sizeof(request));
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < request.done.count; ++i)
      message += as_message<double>(cells_of(pairs, request.done.first + i));
    const bool is_little =
        std::chrono::steady_clock::now() - start < kEnoughWork && message.size() < kEnoughBytes;
    request.wanted = is_little ? 2 * request.done.count : request.done.count;
  }
}

template <typename Task, typename Stop>
void stop_on_failure(const Task& task, const Stop& stop) {
  try {
    task();
  } catch (...) {
    stop();
    throw;
  }
}

Context in_team(Context context, const Team& team) {
  if (context.threads == 0) context.threads = team.threads();
  return context;
}

}  // namespace

void fill_tiles(const TiledPairs& pairs, TileKeeper& keeper, const Context& context, Team* team) {
  Dealer dealer(pairs.tiling.size(), keeper);
  const auto work = [&](const Context& own) {
    const auto fill_next = [&](std::size_t) {
      if (const Hand hand = dealer.deal(1); hand.count > 0)
        keeper.keep(hand.first, cells_of(pairs, hand.first));
    };
    parallel_for(own, dealer.left(), fill_next, "distances");
  };
  if (team == nullptr) return work(context);

  // A failure on either side ends the dealing, and so the other side too.
  const auto stop = [&] { dealer.stop(); };
  std::future<void> serving = std::async(std::launch::async, [&] {
    stop_on_failure([&] { serve_helpers(pairs, keeper, dealer, *team); }, stop);
  });
  stop_on_failure([&] { work(in_team(context, *team)); }, stop);
  serving.get();
}

void help_with_tiles(const TiledPairs& pairs, Team& team, const Context& context) {
  const Context own = in_team(context, team);
  const std::uint64_t key = pairs.key();
  std::atomic<bool> has_failed = false;
  parallel_for(own, own.concurrency(), [&](std::size_t) {
    stop_on_failure([&] { help_on_one_thread(pairs, key, team, has_failed); },
                    [&] { has_failed = true; });
  });
}

}  // namespace treeatlas
