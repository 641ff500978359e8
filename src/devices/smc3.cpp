#include "devices/smc3.hpp"

#include "core/error.hpp"

namespace hadley::devices::smc3 {
namespace {

constexpr std::size_t kFrameSize = 5;
constexpr int kCountsPerReading = 4;
// A load pulls a powered motor about this far off its target.
constexpr int kSag_counts = 16;
// A motor this far from its target, as a share of the stroke, for this long, is jammed or has no power.
constexpr double kAstrayShare = 0.15, kAstray_s = 1;
// It is not acknowledged, so it is said more than once.
constexpr int kEnables = 5;

}  // namespace

void put_frame(Packet& packet, int first, int second, int third) noexcept {
  for (const int byte : {int{'['}, first, second, third, int{']'}}) packet.put(static_cast<std::uint8_t>(byte));
}

FrameLength frame_length(Bytes bytes) noexcept {
  if (bytes.front() != '[') return std::nullopt;
  if (bytes.size() < kFrameSize) return 0;
  return bytes[kFrameSize - 1] == ']' ? FrameLength(kFrameSize) : std::nullopt;
}

Motors::Motors(const Layout& layout, const rig::Wiring& wiring)
    : layout_(layout),
      counts_(wiring.counts.value_or(std::array<double, 2>{kLowestTarget, kHighestTarget})),
      patience_(static_cast<int>(kAstray_s * wiring.rate_hz.value_or(manner_.rate_hz))) {
  manner_.baud = kBaud;
  if (layout.actuators > kMotors) {
    throw core::InputError("the rig has {} actuators, and an SMC3 drives at most {}; use a seat rig, such as seat-2",
                           layout.actuators, kMotors);
  }
}

double Motors::position_at(int motor, double count) const noexcept {
  return layout_.at_share(kFirstLeg + motor, (count - counts_[0]) / (counts_[1] - counts_[0]));
}

void Motors::forget() noexcept {
  Driver::forget();
  motors_ = {};
}

int Motors::hear(Bytes bytes) noexcept {
  int replies = 0;
  framer_.feed(bytes, frame_length, [&](Bytes frame) {
    const int index = frame[1] - 'A';
    if (index < 0 || index >= layout_.actuators) return;
    const int feedback = kCountsPerReading * frame[2], target = kCountsPerReading * frame[3];
    const bool astray = std::abs(feedback - target) > kSag_counts + kAstrayShare * std::abs(counts_[1] - counts_[0]);
    motors_[index] = {true, feedback, target, astray ? std::min(motors_[index].readings_astray + 1, patience_) : 0};
    ++replies;
  });
  sum_up();
  return replies;
}

void Motors::sum_up() noexcept {
  Channels holding = layout_.neutral, measured = layout_.neutral;
  const char* fault = nullptr;
  for (int index = 0; index < layout_.actuators; ++index) {
    const Motor& motor = motors_[index];
    if (!motor.heard) return;
    const bool on_target = std::abs(motor.feedback - motor.target) <= kSag_counts;
    holding[kFirstLeg + index] = position_at(index, on_target ? motor.target : motor.feedback);
    measured[kFirstLeg + index] = position_at(index, motor.feedback + (kCountsPerReading - 1) / 2.0);
    if (motor.readings_astray == patience_)
      fault = "a motor does not follow; check its power, and that nothing jams it";
    if (motor.feedback + kCountsPerReading <= kLowestFeedback || motor.feedback > kHighestFeedback) {
      fault = "a motor is past the controller's limits, which disables it; turn it back by hand";
    }
  }
  report_.holding = holding;
  report_.measured = measured;
  report_.fault = fault;
}

Packet Motors::speak(Wish wish, const Channels& position) noexcept {
  Packet packet;
  bool all_on_target = true;
  for (int index = 0; index < layout_.actuators; ++index) {
    const Motor& motor = motors_[index];
    const bool on_target = motor.heard && std::abs(motor.feedback - motor.target) <= kSag_counts;
    all_on_target = all_on_target && on_target;
    const auto aim_at = [&](int count) { put_frame(packet, 'A' + index, count / 256, count % 256); };
    if (wish == Wish::kStart || wish == Wish::kFollow) {
      const double count =
          std::lerp(counts_[0], counts_[1], layout_.share(kFirstLeg + index, position[kFirstLeg + index]));
      aim_at(static_cast<int>(std::lround(std::clamp(count, 0.0, 1023.0))));
    } else if (wish == Wish::kPark && motor.readings_astray == patience_) {
      // So that it does not leap when it is freed.
      aim_at(motor.feedback);
    }
    put_frame(packet, 'r', 'd', 'A' + index);
  }
  // A disabled motor would leap to an old target, so it is enabled only once its target is where it stands.
  if (wish != Wish::kStart) enables_sent_ = 0;
  if (wish == Wish::kStart && all_on_target && enables_sent_ < kEnables) {
    put_frame(packet, 'e', 'n', 'a');
    ++enables_sent_;
  }
  report_.started = enables_sent_ == kEnables;
  return packet;
}

}  // namespace hadley::devices::smc3
