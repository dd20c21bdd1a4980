#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/binary_file.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Parsed trees in order: the first in memory, and those that do not fit in a temporary file that
/// has no name. Reading them back is several times faster than parsing, and works for a pipe and
/// for a file that is still growing.
class TreeStore {
 public:
  struct Entry {
    Tree tree;
    TreeInfo info;
  };
  using Batch = std::vector<Entry>;

  explicit TreeStore(std::size_t memory) : memory_(memory) {}

  /// Throws `std::system_error`, as on a full disk.
  void add(Entry entry);
  bool is_in_memory() const { return blocks_.empty(); }
  void for_each(const std::function<void(const Batch&)>& visit, TreeStream::Notes notes,
                const Context& context) const;

 private:
  /// A batch in the file: its trees, and then their notes.
  struct Block {
    std::size_t trees;
    std::size_t tree_bytes;
    std::size_t note_bytes;
  };

  void spill();

  std::size_t memory_;
  std::size_t bytes_ = 0;
  std::vector<Batch> held_;
  std::vector<Block> blocks_;
  Batch open_;
  std::size_t open_bytes_ = 0;
  std::unique_ptr<BinaryFile> file_;
  std::size_t file_bytes_ = 0;
  std::string trees_;
  std::string notes_;
};

}  // namespace treeatlas
