#pragma once

// A paragraph for a paper's methods section.

#include <string>

#include "treeatlas/present/json.hpp"

namespace treeatlas {

struct Convergence;

std::string methods_paragraph(const Exploration& result, const Provenance& provenance);
std::string methods_paragraph(const Convergence& result, const Provenance& provenance);
std::string methods_paragraph(const Comparison& result, const Provenance& provenance);

}  // namespace treeatlas
