#include "geometry/rough_field.hpp"

#include <algorithm>

namespace riprap {

RoughField::RoughField(const FieldView& field) {
  const Vec3f origin = field.origin + field.cell * Vec3f{1, 1, 1};
  const Vector3<int> last = cast<int>((field.cell / RoughView::cell) * field.last) + Vector3<int>{1, 1, 1};
  const Vector3<int> cubes{last.x / 4 + 1, last.y / 4 + 1, last.z / 4 + 1};
  view_ = {nullptr, origin, cast<float>(last), cast<float>(cubes)};
  cubes_.resize(view_.bytes() / sizeof(Cube));
  for (int k = 0; k <= last.z; ++k) {
    for (int j = 0; j <= last.y; ++j) {
      for (int i = 0; i <= last.x; ++i) {
        const float value = field.estimate(origin + RoughView::cell * cast<float>(Vector3<int>{i, j, k}));
        cubes_[i / 4 + cubes.x * (j / 4 + cubes.y * (k / 4))].values[k % 4][j % 4][i % 4] = static_cast<std::int8_t>(
            static_cast<int>(std::clamp(value / RoughView::unit, -127.F, 127.F) + 128.5F) - 128);
      }
    }
  }
  view_.values = reinterpret_cast<const std::int8_t*>(cubes_.data());
}

}  // namespace riprap
