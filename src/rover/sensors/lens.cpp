#include "sensors/lens.hpp"

namespace hadley::sensors {

Vec2 Intrinsics::distorted(const Vec2& point) const {
  const auto& [k1, k2, p1, p2, k3] = distortion;
  const double x = point.x(), y = point.y(), r2 = point.squaredNorm();
  return (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) * point +
         Vec2(2 * p1 * x * y + p2 * (r2 + 2 * x * x), p1 * (r2 + 2 * y * y) + 2 * p2 * x * y);
}

// Newton's method.
std::optional<Vec2> Intrinsics::undistorted(const Vec2& seen) const {
  constexpr int kMostSteps = 30;
  constexpr double kNudge = 1e-6;
  Vec2 point = seen;
  for (int step = 0; step < kMostSteps; ++step) {
    const Vec2 here = distorted(point);
    Eigen::Matrix2d slope;
    slope << distorted(point + kNudge * Vec2::UnitX()) - here, distorted(point + kNudge * Vec2::UnitY()) - here;
    if (slope.determinant() <= 0 || slope.trace() <= 0) break;
    if ((here - seen).norm() < 1e-9) return point;
    point -= (slope / kNudge).inverse() * (here - seen);
  }
  return std::nullopt;
}

PixelRays::PixelRays(const Intrinsics& lens)
    : width_(lens.width), height_(lens.height), centres_(lens.width * lens.height, 3) {
  for (int pixel = 0; pixel < centres_.rows(); ++pixel) {
    const int column = pixel % width_, row = pixel / width_;
    centres_.row(pixel) = lens.point_C_m(column, row, 1).normalized().cast<float>();
  }
}

Eigen::Vector3f PixelRays::at(int column, int row, const Eigen::Vector2f& off_px) const {
  const int pixel = row * width_ + column;
  const int left = column + 1 < width_ ? pixel : pixel - 1, above = row + 1 < height_ ? pixel : pixel - width_;
  return (centres_.row(pixel) + off_px.x() * (centres_.row(left + 1) - centres_.row(left)) +
          off_px.y() * (centres_.row(above + width_) - centres_.row(above)))
      .matrix()
      .normalized();
}

}  // namespace hadley::sensors
