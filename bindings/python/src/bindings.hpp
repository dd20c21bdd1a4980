#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::python {

namespace nb = nanobind;

/// Paths, and so the messages that name them, need not be UTF-8.
inline nb::str to_str(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

template <typename Texts>
nb::typed<nb::list, nb::str> to_strs(const Texts& texts) {
  nb::list list;
  for (const auto& text : texts) list.append(to_str(text));
  return list;
}

nb::bytes pickled(const TreeSet& trees);
TreeSet unpickled(const nb::bytes& bytes);

/// The trees of a `tskit.TreeSequence`, with their intervals on the `chromosome` as columns.
/// Intervals with no edges are left out. Messages call the trees `source`.
TreeSet trees_along_genome(nb::handle sequence, const std::string& source,
                           const std::string& chromosome);

void bind_trees(nb::module_& module);
void bind_calls(nb::module_& module);

}  // namespace treeatlas::python
