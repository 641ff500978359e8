#include "scoring/thinning.hpp"

#include <algorithm>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace hadley::scoring {
namespace {

RC_GTEST_PROP(Envelope, KeepsSpikesInOrderInBoundedRoom, ()) {
  const int count = *rc::gen::inRange(3, 50'000);
  const int up = *rc::gen::resize(100, rc::gen::inRange(0, count));
  const int down = (up + *rc::gen::inRange(1, count)) % count;
  Envelope envelope;
  for (int i = 0; i < count; ++i) envelope.add(i, i == up ? 9 : (i == down ? -9 : std::sin(i)));
  const std::vector<Vec2> points = envelope.points();
  RC_ASSERT(points.size() <= 2000U);
  RC_ASSERT(std::ranges::count(points, Vec2(up, 9)) == 1 && std::ranges::count(points, Vec2(down, -9)) == 1);
  RC_ASSERT(std::ranges::is_sorted(points, {}, [](const Vec2& point) { return point.x(); }));
}

TEST(Envelope, ShowsADriveOnlyWhenItHappenedAfterDaysOfFewSamples) {
  constexpr double kParked_s = 81 * 3600;
  Envelope speed;
  for (int time_s = 0; time_s < kParked_s; time_s += 300) speed.add(time_s, 0);
  for (int frame = 0; frame < 100'000; ++frame) speed.add(kParked_s + 0.02 * frame, 0.2);
  const std::vector<Vec2> points = speed.points();
  const auto moving = std::ranges::find(points, 0.2, [](const Vec2& point) { return point.y(); });
  EXPECT_LT(moving->x() - std::prev(moving)->x(), kParked_s / 250);
}

TEST(Track, SpacesAnEightHourDriveEvenly) {
  constexpr int kSamples = 8 * 3600 * 50;
  Track track;
  for (int i = 0; i <= kSamples; ++i) track.add({0.04 * i, 0});
  const std::vector<Vec2> points_m = track.points_m();
  EXPECT_LE(points_m.size(), 4001);
  EXPECT_EQ(points_m.front().x(), 0);
  EXPECT_EQ(points_m.back().x(), 0.04 * kSamples);
  for (std::size_t i = 1; i < points_m.size(); ++i) ASSERT_LT(points_m[i].x() - points_m[i - 1].x(), 57'600 / 500.0);
}

}  // namespace
}  // namespace hadley::scoring
