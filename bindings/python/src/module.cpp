#include <exception>
#include <system_error>

#include "bindings.hpp"
#include "treeatlas/base/error.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::python {
namespace {

void translate(const std::exception_ptr& thrown, void* input_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetObject(static_cast<PyObject*>(input_error), to_str(error.what()).ptr());
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError,
                    nb::make_tuple(error.code().value(), to_str(error.what())).ptr());
  }
}

void bind(nb::module_& module) {
  module.attr("version") = to_str(version());
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  input_error.attr("__doc__") = "Bad input or usage. The message says where, what, and the remedy.";
  nb::register_exception_translator(translate, input_error.ptr());
  bind_trees(module);
  bind_calls(module);
}

}  // namespace
}  // namespace treeatlas::python

NB_MODULE(_core, module) { treeatlas::python::bind(module); }
