#pragma once

// The files of web/, and plotly.js gzipped and in base 64, which the build embeds.

#include <string_view>

namespace treeatlas::assets {

extern const std::string_view kPage;
extern const std::string_view kStyle;
extern const std::string_view kScript;
extern const std::string_view kPlotly;

}  // namespace treeatlas::assets
