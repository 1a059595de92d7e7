#include "geometry/rough_field.hpp"

#include <algorithm>

namespace riprap {

RoughField::RoughField(const FieldView& field) {
  const Vec3f origin = field.origin + field.cell * Vec3f{1, 1, 1};
  const Vector3<int> last = cast<int>((field.cell / RoughView::cell) * field.last) + Vector3<int>{1, 1, 1};
  for (int k = 0; k <= last.z; ++k) {
    for (int j = 0; j <= last.y; ++j) {
      for (int i = 0; i <= last.x; ++i) {
        const float value = field.estimate(origin + RoughView::cell * cast<float>(Vector3<int>{i, j, k}));
        values_.push_back(static_cast<std::int8_t>(std::lround(std::clamp(value / RoughView::unit, -127.F, 127.F))));
      }
    }
  }
  view_ = {values_.data(), origin, cast<float>(last)};
}

}  // namespace riprap
