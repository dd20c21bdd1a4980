#pragma once

#include <span>
#include <string>
#include <vector>

#include "treeatlas/base/text.hpp"

namespace treeatlas {

/// Every verdict gives its findings, then its caveats as sentences, then what to do next. A finding
/// or a step that has nothing to say is an empty text, and is left out.
inline std::vector<std::string> verdict_of(std::vector<std::string> findings,
                                           std::span<const std::string> caveats,
                                           std::string next_step = {}) {
  for (const std::string& caveat : caveats) findings.push_back(as_sentence(caveat));
  findings.push_back(std::move(next_step));
  std::erase(findings, "");
  return findings;
}

}  // namespace treeatlas
