#pragma once

// The files of web/, and plotly.js gzipped and in base 64, which the build embeds.

#include <string_view>

namespace treeatlas::assets {

extern const std::string_view kPage;
extern const std::string_view kStyle;
extern const std::string_view kCommonScript;
extern const std::string_view kAtlasBody;
extern const std::string_view kAtlasScript;
extern const std::string_view kClassifyBody;
extern const std::string_view kClassifyScript;
extern const std::string_view kRankedBody;
extern const std::string_view kRankedScript;
extern const std::string_view kReliabilityBody;
extern const std::string_view kReliabilityScript;
extern const std::string_view kPlotly;

}  // namespace treeatlas::assets
