#pragma once

// Working out the tiles of one matrix, among threads and among the processes of a team.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "space/team.hpp"
#include "space/tiling.hpp"
#include "treeatlas/base/context.hpp"

namespace treeatlas {

/// A matrix to work out.
struct TiledPairs {
  std::unique_ptr<const Distances> distances;
  Tiling tiling;
  /// A digest of all that the distances depend on. Tiles are shared only under equal keys.
  std::function<std::uint64_t()> key;
};

/// Where finished tiles go, from any thread. One on the diagonal is whole and symmetric.
class TileKeeper {
 public:
  TileKeeper() = default;
  TileKeeper(const TileKeeper&) = delete;
  TileKeeper& operator=(const TileKeeper&) = delete;
  virtual ~TileKeeper() = default;

  virtual bool has(std::size_t tile) const = 0;
  virtual void keep(std::size_t tile, std::span<const double> cells) = 0;
};

/// Works out every tile that the `keeper` lacks. A `team` is one that this process leads.
void fill_tiles(const TiledPairs& pairs, TileKeeper& keeper,
                const Context& context = default_context(), Team* team = nullptr);

/// Works out what the team's leader deals to this process, until it deals no more.
void help_with_tiles(const TiledPairs& pairs, Team& team,
                     const Context& context = default_context());

}  // namespace treeatlas
