#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/present/figures.hpp"

namespace treeatlas::test {

/// The shapes of the layer of this name; none if there is no such layer.
inline std::vector<Canvas::Shape> layer(const Canvas& picture, std::string_view name) {
  const auto found = std::ranges::find(picture.layers, name, &Canvas::Layer::name);
  return found == picture.layers.end() ? std::vector<Canvas::Shape>() : found->shapes;
}

inline std::vector<std::string> texts_in(const Canvas& picture, std::string_view name) {
  std::vector<std::string> texts;
  for (const Canvas::Shape& shape : layer(picture, name)) {
    if (shape.kind == Canvas::Shape::Kind::kText) texts.push_back(shape.text);
  }
  return texts;
}

}  // namespace treeatlas::test
