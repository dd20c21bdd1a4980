// The routines that R calls.

#include <R_ext/Visibility.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <thread>

#include "convert.h"
#include "treeatlas/base/text.hpp"
#include "treeatlas/commands/call.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas::r {
namespace {

using Clock = std::chrono::steady_clock;
using commands::Call;

const pid_t kLoadingProcess = getpid();

/// An interrupt, or a handler that leaves, crosses the library as an exception, and R's jump is
/// resumed once that has freed its memory and removed its unfinished files.
Context context_of(SEXP notify, SEXP progress) {
  Context context;
  // The workers of mclapply share the cores already, and also the console.
  const bool is_worker = getpid() != kLoadingProcess;
  context.threads = is_worker ? 1 : 0;
  if (!Rf_isNull(progress) && !is_worker) {
    context.on_progress = commands::at_intervals(
        [progress](std::string_view task, std::size_t done, std::size_t total) {
          Rcpp::Function{progress}(Rcpp::RObject(to_r(std::string(task))),
                                   static_cast<double>(done), static_cast<double>(total));
        });
  }
  context.on_notice = [notify](const Notice& notice) {
    Rcpp::Function{notify}(Rcpp::RObject(to_r(notice.text)), notice.kind == Notice::Kind::kWarning);
  };
  context.should_stop = [r_thread = std::this_thread::get_id(),
                         next = std::make_shared<Clock::time_point>()] {
    if (std::this_thread::get_id() != r_thread || Clock::now() < *next) return false;
    *next = Clock::now() + std::chrono::milliseconds(20);
    Rcpp::unwindProtect([] {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    return false;
  };
  return context;
}

std::vector<std::string> words_of(SEXP values) {
  if (TYPEOF(values) != REALSXP) return texts_of(values);
  std::vector<std::string> words;
  for (const double value : Rcpp::NumericVector(values)) append_number(words.emplace_back(), value);
  return words;
}

/// The `input` is one that `as_input` made.
void give(Call& call, const std::string& key, SEXP input) {
  const std::string name(text_of(Rf_asChar(field(input, "name"))));
  if (SEXP trees = field(input, "trees"); TYPEOF(trees) == VECSXP) {
    call.give(key, trees_of(trees, name.empty() ? key : name), name);
  } else if (SEXP table = field(input, "table"); TYPEOF(table) == VECSXP) {
    call.give(key, table_of(table), name);
  } else if (SEXP values = field(input, "values"); TYPEOF(values) == REALSXP) {
    call.give(key,
              MatrixView{{REAL_RO(values), static_cast<std::size_t>(XLENGTH(values))},
                         static_cast<std::size_t>(Rf_asInteger(field(input, "rows"))),
                         texts_of(field(input, "labels"))},
              name);
  } else {
    call.give(key, texts_of(field(input, "text")).at(0), name);
  }
}

SEXP main_part(const Document& document) {
  if (document.main == Document::Part::kTable) return to_r(document.table(document.main_table));
  if (document.main == Document::Part::kTrees) return to_r(*document.trees);
  return document.matrix ? to_r(*document.matrix) : R_NilValue;
}

SEXP every_part(const Document& document, bool wants_page) {
  Record parts;
  parts.add("verdict", to_r(document.verdict));
  if (document.json) parts.add("json", to_r(document.json()));
  Record tables;
  for (const auto& [name, table] : document.tables_with_main_first()) tables.add(name, to_r(table));
  if (!document.tables.empty()) parts.add("tables", tables.list());
  if (document.trees && document.trees->size() > 0) parts.add("phylo", to_r(*document.trees));
  if (document.figures) {
    Record figures;
    for (const Figure& figure : document.figures()) figures.add(figure.name, to_r(figure));
    parts.add("figures", figures.list());
  }
  if (document.html && (wants_page || document.main == Document::Part::kPage))
    parts.add("page", to_r(document.html()));
  return parts.list("atlas_result");
}

/// Each of the `options` is a list of inputs, or a vector of values. Bad input gives its message,
/// for R to raise.
SEXP run(SEXP command, SEXP options, SEXP wants_page, SEXP notify, SEXP progress) {
  BEGIN_RCPP
  try {
    Call call(texts_of(command).at(0), commands::Notation{" = ", "TRUE", {}});
    R_xlen_t next = 0;
    for (const std::string& key : texts_of(Rf_getAttrib(options, R_NamesSymbol))) {
      SEXP values = VECTOR_ELT(options, next++);
      if (TYPEOF(values) != VECSXP) {
        call.set(key, words_of(values));
        continue;
      }
      for (R_xlen_t i = 0; i < XLENGTH(values); ++i) give(call, key, VECTOR_ELT(values, i));
    }
    const Document document = std::move(call).run(context_of(notify, progress));
    return document.is_bare ? main_part(document)
                            : every_part(document, Rf_asLogical(wants_page) == 1);
  } catch (const InputError& error) {
    return Record().add("message", to_r(std::string(error.what()))).list("refusal");
  }
  END_RCPP
}

SEXP is_content(SEXP text) {
  BEGIN_RCPP
  return Rf_ScalarLogical(int{commands::is_content(texts_of(text).at(0))});
  END_RCPP
}

/// A row for each annotation in the nodes' comments.
SEXP annotations(SEXP comments) {
  BEGIN_RCPP
  const std::vector<std::string> texts = texts_of(comments);
  std::vector<Annotation> found;
  Table::Numbers nodes;
  for (std::size_t node = 0; node < texts.size(); ++node) {
    read_annotations(texts[node], found);
    nodes.resize(found.size(), static_cast<double>(node + 1));
  }
  Table table;
  table.add("node", std::move(nodes));
  table.add_each("key", found, &Annotation::key);
  table.add_each("value", found, &Annotation::value);
  return to_r(table);
  END_RCPP
}

template <typename... Arguments>
R_CallMethodDef routine(const char* name, SEXP (*function)(Arguments...)) {
  return {name, reinterpret_cast<DL_FUNC>(function), sizeof...(Arguments)};
}

}  // namespace
}  // namespace treeatlas::r

extern "C" attribute_visible void R_init_treeatlas(DllInfo* library) {
  namespace r = treeatlas::r;
  const std::array routines{r::routine("cpp_run", r::run),
                            r::routine("cpp_is_content", r::is_content),
                            r::routine("cpp_annotations", r::annotations), R_CallMethodDef{}};
  R_registerRoutines(library, nullptr, routines.data(), nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
}
