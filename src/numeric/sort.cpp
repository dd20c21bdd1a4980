#include "numeric/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace treeatlas {

void sort_keys(std::span<std::uint64_t> keys) {
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
}

}  // namespace treeatlas
