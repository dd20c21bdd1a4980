#include "io/tree_store.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

namespace treeatlas {
namespace {

constexpr std::size_t kBytesPerBatch = std::size_t{4} << 20U;

std::size_t bytes_of(const TreeStore::Entry& entry) {
  // The tree's own record, and the allocator's.
  constexpr std::size_t kOverhead = 128;
  const auto& [tree, info] = entry;
  std::size_t bytes = sizeof(entry) + kOverhead + tree.nodes().size_bytes() +
                      tree.notes().size_bytes() + info.name.size() + info.comments.size();
  for (const NodeNote& note : tree.notes())
    bytes += note.label.size() + note.node_comments.size() + note.edge_comments.size();
  for (const std::string& cell : info.cells) bytes += sizeof(std::string) + cell.size();
  return bytes;
}

/// `Packer` and `Unpacker` take the same calls, so the layout is written down once.
struct Packer {
  std::string* out;

  void raw(const void* data, std::size_t bytes) const {
    out->append(static_cast<const char*>(data), bytes);
  }
  void size(const auto& items) const {
    const auto count = static_cast<std::uint32_t>(items.size());
    raw(&count, sizeof(count));
  }
};

struct Unpacker {
  const char* at;

  void raw(void* data, std::size_t bytes) {
    std::memcpy(data, at, bytes);
    at += bytes;
  }
  void size(auto& items) {
    std::uint32_t count = 0;
    raw(&count, sizeof(count));
    if (count > 0) items.resize(count);
  }
};

void move_array(auto& archive, auto& items) {
  archive.size(items);
  if (!items.empty()) archive.raw(items.data(), items.size() * sizeof(items[0]));
}

void move_tree(auto& archive, auto& nodes, auto& rooted, auto& info) {
  const auto values = [&](auto&... value) { (archive.raw(&value, sizeof(value)), ...); };
  values(rooted, info.weight, info.run, info.line, info.position, info.state);
  move_array(archive, nodes);
  move_array(archive, info.name);
  move_array(archive, info.comments);
  archive.size(info.cells);
  for (auto& cell : info.cells) move_array(archive, cell);
}

void move_notes(auto& archive, auto& notes) {
  archive.size(notes);
  for (auto& note : notes) {
    move_array(archive, note.label);
    move_array(archive, note.node_comments);
    move_array(archive, note.edge_comments);
  }
}

TreeStore::Entry unpack(Unpacker& trees, Unpacker* notes) {
  std::vector<Node> nodes;
  std::vector<NodeNote> own_notes;
  bool rooted = false;
  TreeInfo info;
  move_tree(trees, nodes, rooted, info);
  if (notes != nullptr) move_notes(*notes, own_notes);
  return {Tree(std::move(nodes), rooted, std::move(own_notes)), std::move(info)};
}

}  // namespace

void TreeStore::add(Entry entry) {
  open_bytes_ += bytes_of(entry);
  open_.push_back(std::move(entry));
  if (open_bytes_ < std::min(kBytesPerBatch, memory_)) return;
  bytes_ += std::exchange(open_bytes_, 0);
  if (bytes_ <= memory_) {
    held_.push_back(std::move(open_));
  } else {
    spill();
  }
  open_.clear();
}

void TreeStore::spill() {
  if (!file_) file_ = BinaryFile::scratch({});
  trees_.clear();
  notes_.clear();
  const Packer trees{&trees_};
  const Packer notes{&notes_};
  for (const auto& [tree, info] : open_) {
    const std::span<const Node> nodes = tree.nodes();
    const std::span<const NodeNote> own_notes = tree.notes();
    const bool rooted = tree.is_rooted();
    move_tree(trees, nodes, rooted, info);
    move_notes(notes, own_notes);
  }
  for (const std::string* const part : {&trees_, &notes_}) {
    file_->write(file_bytes_, std::as_bytes(std::span(*part)));
    file_bytes_ += part->size();
  }
  blocks_.push_back({open_.size(), trees_.size(), notes_.size()});
}

void TreeStore::for_each(const std::function<void(const Batch&)>& visit, TreeStream::Notes notes,
                         const Context& context) const {
  for (const Batch& batch : held_) visit(batch);
  const bool with_notes = notes == TreeStream::Notes::kNeeded;
  std::string bytes;
  Batch batch;
  std::size_t offset = 0;
  for (std::size_t done = 0; done < blocks_.size(); ++done) {
    const Block& block = blocks_[done];
    context.stop_if_asked();
    bytes.resize(block.tree_bytes + (with_notes ? block.note_bytes : 0));
    if (!file_->read(offset, std::as_writable_bytes(std::span(bytes)))) file_->report_damage();
    offset += block.tree_bytes + block.note_bytes;
    Unpacker trees{bytes.data()};
    Unpacker their_notes{bytes.data() + block.tree_bytes};
    batch.clear();
    while (batch.size() < block.trees)
      batch.push_back(unpack(trees, with_notes ? &their_notes : nullptr));
    visit(batch);
    context.progress("going through the trees", done + 1, blocks_.size());
  }
  visit(open_);
}

}  // namespace treeatlas
