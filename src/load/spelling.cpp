#include "load/spelling.hpp"

#include <utf8.h>
#include <utf8proc.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace treeatlas {

std::u32string letters_of(std::string_view text, bool keep_case) {
  utf8proc_uint8_t* composed = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &composed,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | (keep_case ? 0 : UTF8PROC_CASEFOLD)));
  if (size < 0) throw std::bad_alloc();
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(composed, std::free);
  return utf8::utf8to32(
      std::string_view(reinterpret_cast<const char*>(composed), static_cast<std::size_t>(size)));
}

}  // namespace treeatlas
