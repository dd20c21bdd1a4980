#pragma once

// The entry points of each metric's file, for the registry.

#include "treeatlas/metrics/registry.hpp"

namespace treeatlas {

Metric::Prepare prepare_cid, prepare_irf, prepare_kc, prepare_kf, prepare_ms, prepare_msid,
    prepare_nye, prepare_path, prepare_pid, prepare_quartet, prepare_rf, prepare_sv, prepare_wrf;
Metric::Prepare prepare_angle, prepare_bhv, prepare_projective;
Metric::Means means_angle, means_bhv, means_projective;
Metric::Prepare prepare_genealogy, prepare_ranked;
Metric::Means means_genealogy, means_ranked;
Metric::Approximation approximation_projective, caveat_of_ranking;
Metric::Match match_cid, match_irf, match_ms, match_msid, match_nye, match_pid, match_rf;

}  // namespace treeatlas
