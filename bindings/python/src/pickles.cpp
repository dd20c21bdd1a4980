// A set of trees as bytes, for `pickle`. Unlike Newick they keep all that a set knows: its runs,
// its burn-in, its table's columns and the order of its taxa.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "bindings.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::python {
namespace {

/// It changes with the layout below, and reads as another number in the other byte order.
constexpr std::uint32_t kLayout = 1;

struct PickledTaxon {
  std::string name;
  bool is_quoted = false;
};

struct PickledTree {
  std::vector<Node> nodes;
  std::vector<NodeNote> notes;
  bool is_rooted = false;
  TreeInfo info;
};

/// Lists each type's fields once, for both directions. `Stream` moves the bytes.
template <typename Stream>
class Fields : public Stream {
 public:
  template <typename... Values>
  void operator()(Values&... values) {
    (pass(values), ...);
  }

 private:
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  void pass(Number& number) {
    Stream::bytes(&number, sizeof number);
  }
  template <typename Items>
    requires requires(Items items) { items.resize(0); }
  void pass(Items& items) {
    using Item = Items::value_type;
    items.resize(Stream::count(items.size()));
    if constexpr (std::is_trivially_copyable_v<Item>) {
      if (!items.empty()) Stream::bytes(items.data(), items.size() * sizeof(Item));
    } else {
      for (Item& item : items) pass(item);
    }
  }
  template <typename Value>
  void pass(std::optional<Value>& value) {
    if (Stream::count(value ? 1 : 0) > 0) pass(value ? *value : value.emplace());
  }
  void pass(Sample& x) { (*this)(x.dated, x.rooted, x.shares_root); }
  void pass(PickledTaxon& x) { (*this)(x.name, x.is_quoted); }
  void pass(NodeNote& x) { (*this)(x.label, x.node_comments, x.edge_comments); }
  void pass(PickledTree& x) { (*this)(x.nodes, x.notes, x.is_rooted, x.info); }
  void pass(TreeInfo& x) {
    (*this)(x.name, x.weight, x.run, x.line, x.position, x.state, x.comments, x.cells);
  }
  void pass(Run& x) {
    (*this)(x.file, x.file_number, x.file_name, x.name, x.format, x.sampler, x.trees_read, x.burnin,
            x.columns, x.has_semicolons);
  }
};

struct PickleWriter {
  std::string written;

  void bytes(const void* data, std::size_t size) {
    written.append(static_cast<const char*>(data), size);
  }
  std::uint64_t count(std::uint64_t size) {
    bytes(&size, sizeof size);
    return size;
  }
};

struct PickleReader {
  std::string_view rest;

  void require(std::size_t size) const {
    if (size > rest.size())
      throw InputError("these pickled trees end early; read their file again");
  }
  void bytes(void* data, std::size_t size) {
    require(size);
    std::memcpy(data, rest.data(), size);
    rest.remove_prefix(size);
  }
  std::uint64_t count(std::uint64_t size) {
    bytes(&size, sizeof size);
    require(size);
    return size;
  }
};

}  // namespace

nb::bytes pickled(const TreeSet& trees) {
  std::vector<PickledTaxon> taxa;
  for (const std::string& name : trees.taxa().names()) {
    // An underscore that the set tells from a space was quoted.
    std::string spaced = name;
    std::ranges::replace(spaced, '_', ' ');
    taxa.push_back({name, trees.taxa().find(spaced) != taxa.size()});
  }
  std::vector<Run> runs(trees.runs().begin(), trees.runs().end());
  std::optional<Sample> sample = trees.sample();
  std::uint32_t layout = kLayout;
  Fields<PickleWriter> write;
  write(layout, taxa, runs, sample);
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const Tree& tree = trees[i];
    PickledTree parts{{tree.nodes().begin(), tree.nodes().end()},
                      {tree.notes().begin(), tree.notes().end()},
                      tree.is_rooted(),
                      trees.info(i)};
    write(parts);
  }
  return nb::bytes(write.written.data(), write.written.size());
}

TreeSet unpickled(const nb::bytes& bytes) {
  Fields<PickleReader> read;
  read.rest = {bytes.c_str(), bytes.size()};
  std::uint32_t layout = 0;
  read(layout);
  if (layout != kLayout)
    throw InputError("another version of treeatlas pickled these trees; read their file again");
  std::vector<PickledTaxon> names;
  std::vector<Run> runs;
  std::optional<Sample> sample;
  read(names, runs, sample);
  const auto taxa = std::make_shared<Taxa>();
  for (const auto& [name, is_quoted] : names) taxa->intern(name, is_quoted);
  TreeSet trees(taxa, std::move(runs));
  if (sample) trees.set_sample(*sample);
  while (!read.rest.empty()) {
    PickledTree parts;
    read(parts);
    trees.add({std::move(parts.nodes), parts.is_rooted, std::move(parts.notes)},
              std::move(parts.info));
  }
  return trees;
}

}  // namespace treeatlas::python
