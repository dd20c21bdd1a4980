#include "numeric/simd.hpp"

#include <hwy/targets.h>

namespace treeatlas {

void for_each_simd_target(const std::function<void(std::string_view)>& body) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    body(hwy::TargetName(target));
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace treeatlas
