#include "load/trees_on_disk.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <system_error>
#include <utility>
#include <vector>

#include "base/memory.hpp"
#include "base/system.hpp"
#include "io/binary_file.hpp"

namespace treeatlas {
namespace {

/// So many blocks occupy memory at once, and together they take half of the memory for trees.
constexpr std::size_t kBlocksInUse = 8;

class MappedBlock;

/// The blocks of one file that occupy memory. Each new one takes the place of the oldest.
struct BlocksInUse {
  std::mutex mutex;
  std::array<const MappedBlock*, kBlocksInUse> blocks{};
  std::size_t next = 0;
};

class MappedBlock final : public NodeStorage {
 public:
  MappedBlock(const BinaryFile& file, std::size_t offset, std::size_t bytes,
              std::shared_ptr<BlocksInUse> in_use)
      : bytes_(file.map(offset, bytes), bytes), in_use_(std::move(in_use)) {}
  MappedBlock(const MappedBlock&) = delete;
  MappedBlock& operator=(const MappedBlock&) = delete;

  ~MappedBlock() override {
    const std::scoped_lock lock(in_use_->mutex);
    std::ranges::replace(in_use_->blocks, this, nullptr);
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): nothing is written.
    munmap(const_cast<std::byte*>(bytes_.data()), bytes_.size());
  }

  std::span<const Node> nodes() const {
    return {reinterpret_cast<const Node*>(bytes_.data()), bytes_.size() / sizeof(Node)};
  }

  /// A thread that is still reading the block that is released comes to no harm, since the system
  /// brings back the pages that it touches.
  void note_use() const noexcept override {
    if (is_in_use_.load(std::memory_order_relaxed) || is_in_use_.exchange(true)) return;
    const std::scoped_lock lock(in_use_->mutex);
    const MappedBlock* const oldest =
        std::exchange(in_use_->blocks[in_use_->next++ % kBlocksInUse], this);
    if (oldest == nullptr) return;
    oldest->is_in_use_ = false;
    release_mapped(oldest->bytes_.data(), oldest->bytes_.size());
  }

 private:
  std::span<const std::byte> bytes_;
  std::shared_ptr<BlocksInUse> in_use_;
  mutable std::atomic<bool> is_in_use_ = false;
};

/// Adds trees to a set, a block at a time, with their nodes on disk.
class BlockWriter {
 public:
  explicit BlockWriter(std::size_t block_bytes) : block_bytes_(block_bytes) {}

  void add(const Tree& tree, const TreeInfo& info, TreeSet& set) {
    waiting_.emplace_back(tree, info);
    nodes_.append_range(tree.nodes());
    if (nodes_.size() * sizeof(Node) >= block_bytes_) flush(set);
  }

  void flush(TreeSet& set) {
    if (waiting_.empty()) return;
    if (!file_) file_ = BinaryFile::scratch({});
    const std::span<const std::byte> bytes = std::as_bytes(std::span(nodes_));
    file_->write(offset_, bytes);
    const auto block = std::make_shared<const MappedBlock>(*file_, offset_, bytes.size(), in_use_);
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    offset_ += (bytes.size() + page - 1) / page * page;
    std::span<const Node> rest = block->nodes();
    for (auto& [tree, info] : waiting_) {
      set.add(tree.kept_in(block, rest.first(tree.nodes().size())), std::move(info));
      rest = rest.subspan(tree.nodes().size());
    }
    waiting_.clear();
    nodes_.clear();
  }

 private:
  std::size_t block_bytes_;
  std::unique_ptr<BinaryFile> file_;
  std::size_t offset_ = 0;
  std::shared_ptr<BlocksInUse> in_use_ = std::make_shared<BlocksInUse>();
  std::vector<std::pair<Tree, TreeInfo>> waiting_;
  std::vector<Node> nodes_;
};

}  // namespace

std::size_t memory_for_trees(const Context& context) {
  // Reading the disk's cache costs little, so a large budget is not spent on trees.
  constexpr double kMostBytes = 512 * 0x1p20;
  const double budget = std::max(context.memory_budget(), kLeastMemory);
  std::error_code error;
  const std::uintmax_t room = std::filesystem::space(temporary_folder(), error).available;
  if (error || static_cast<double>(room) < budget) return SIZE_MAX;
  return static_cast<std::size_t>(std::min(kMostBytes, 2 * kShareForMappedTrees * budget));
}

TreeSet collect_within(const TreeStream& trees, std::size_t memory) {
  std::optional<TreeSet> all;
  BlockWriter disk(memory / (2 * kBlocksInUse));
  std::size_t bytes = 0;
  const auto append = [&](const TreeSet& batch) {
    if (!all) {
      all = batch.empty_copy();
      all->reserve(batch.size());
    }
    for (std::size_t i = 0; i < batch.size(); ++i) {
      bytes += batch[i].nodes().size_bytes();
      bytes <= memory ? all->add(batch[i], batch.info(i)) : disk.add(batch[i], batch.info(i), *all);
    }
  };
  trees.for_each(append, TreeStream::Notes::kNeeded);
  disk.flush(*all);
  return *std::move(all);
}

}  // namespace treeatlas
