#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <utility>

#include "bindings.hpp"
#include "treeatlas/commands/call.hpp"

namespace treeatlas::python {
namespace {

using commands::Call;
using Columns = std::vector<std::pair<std::string, std::variant<Table::Numbers, Table::Texts>>>;

template <typename Value>
using Array = nb::ndarray<Value, nb::c_contig, nb::device::cpu>;

std::string to_string(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// For work done without the GIL. What a signal handler or a callback raises ends that work.
Context python_context(const nb::handle notify, const nb::handle progress) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPause(50);
  Context context;
  context.on_notice = [notify](const Notice& notice) {
    const nb::gil_scoped_acquire gil;
    notify(to_str(notice.text), notice.kind == Notice::Kind::kWarning);
  };
  if (!progress.is_none()) {
    context.on_progress = commands::at_intervals(
        [progress](std::string_view task, std::size_t done, std::size_t total) {
          const nb::gil_scoped_acquire gil;
          progress(to_str(task), done, total);
        });
  }
  context.should_stop = [kPause,
                         next = std::make_shared<Clock::time_point>(Clock::now() + kPause)] {
    if (Clock::now() < *next) return false;
    const nb::gil_scoped_acquire gil;
    *next = Clock::now() + kPause;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    return false;
  };
  return context;
}

void give_table(Call& call, const std::string& key, Columns columns, const std::string& name) {
  Table table;
  for (auto& [heading, cells] : columns) table.add(std::move(heading), std::move(cells));
  call.give(key, std::move(table), name);
}

void give_matrix(Call& call, const std::string& key, const Array<const double>& values,
                 std::vector<std::string> names) {
  call.give(key, MatrixView{{values.data(), values.size()},
                            values.ndim() == 1 ? 0 : values.shape(0),
                            std::move(names)});
}

/// Numbers come as the bytes of their doubles.
nb::dict columns_of(const Table& table) {
  nb::dict columns;
  for (const auto& [name, cells] : table.columns()) {
    if (const auto* const numbers = std::get_if<Table::Numbers>(&cells)) {
      columns[to_str(name)] = nb::bytearray(numbers->data(), numbers->size() * sizeof(double));
    } else {
      columns[to_str(name)] = to_strs(std::get<Table::Texts>(cells));
    }
  }
  return columns;
}

auto tables_of(const Document& document) {
  nb::typed<nb::dict, nb::str, nb::any> tables;
  for (const auto& [name, table] : document.tables_with_main_first())
    tables[to_str(name)] = columns_of(table);
  return tables;
}

std::vector<std::pair<std::string, std::string>> figures_of(const Document& document) {
  std::vector<std::pair<std::string, std::string>> drawn;
  if (!document.figures) return drawn;
  for (const Figure& figure : document.figures()) drawn.emplace_back(figure.name, to_svg(figure));
  return drawn;
}

std::optional<std::string> text_from(const std::function<std::string()>& write) {
  return write ? std::optional(write()) : std::nullopt;
}

void bind_document(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::class_<LazyMatrix>(module, "LazyMatrix")
      .def("rows", [](const LazyMatrix& matrix) { return to_strs(matrix.rows); })
      .def("cols", [](const LazyMatrix& matrix) { return to_strs(matrix.cols); })
      .def_ro("metric", &LazyMatrix::metric)
      .def("size", &LazyMatrix::size)
      .def(
          "fill",
          [](const LazyMatrix& matrix, const Array<double>& out) {
            if (out.size() != matrix.size()) throw nb::value_error("the array has the wrong size");
            matrix.fill({out.data(), out.size()});
          },
          nb::arg("out").noconvert(), without_gil);
  nb::class_<Document>(module, "Document")
      .def_ro("is_bare", &Document::is_bare)
      .def_ro("trees", &Document::trees)
      .def_ro("matrix", &Document::matrix)
      .def("verdict", [](const Document& document) { return to_strs(document.verdict); })
      .def("tables", tables_of)
      .def("figures", figures_of, without_gil)
      .def(
          "json", [](const Document& document) { return text_from(document.json); }, without_gil)
      .def("html", [](const Document& document) { return text_from(document.html); }, without_gil);
}

}  // namespace

void bind_calls(nb::module_& module) {
  bind_document(module);
  module.def("is_content", commands::is_content);
  nb::class_<Call>(module, "Call")
      .def("__init__",
           [](Call* call, const std::string& command) {
             new (call) Call(command, commands::Notation{"=", "True", {"from", "lambda"}});
           })
      .def("set",
           [](Call& call, const std::string& key, const std::vector<nb::bytes>& values) {
             std::vector<std::string> words;
             std::ranges::transform(values, std::back_inserter(words), to_string);
             call.set(key, words);
           })
      .def("give_text", [](Call& call, const std::string& key, const nb::bytes& text,
                           const std::string& name) { call.give(key, to_string(text), name); })
      .def("give_content",
           [](Call& call, const std::string& key, const nb::bytes& text, const std::string& name) {
             call.give_content(key, to_string(text), name);
           })
      .def("give_trees", [](Call& call, const std::string& key, const TreeSet& trees,
                            const std::string& name) { call.give(key, trees, name); })
      .def("give_table", give_table)
      .def("give_matrix", give_matrix, nb::arg("key"), nb::arg("values").noconvert(),
           nb::arg("names"), nb::keep_alive<1, 3>())
      .def(
          "run",
          [](Call& call, const nb::handle notify, const nb::handle progress) {
            const Context context = python_context(notify, progress);
            const nb::gil_scoped_release released;
            return std::move(call).run(context);
          },
          nb::arg("notify"), nb::arg("progress").none(), nb::keep_alive<0, 2>(),
          nb::keep_alive<0, 3>());
}

}  // namespace treeatlas::python
