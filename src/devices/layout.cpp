#include "devices/layout.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace hadley::devices {

Channels channels_of(const messages::RigState& state) noexcept {
  Channels channels;
  channels << state.offset_m, state.roll_pitch_yaw_rad, rig::Legs(state.legs_m.data()), Vec2(state.sled_m.data()),
      rig::Pose(state.shaker.data());
  return channels;
}

Layout::Layout(const rig::Rig& rig) : actuators(rig.platform.actuators) {
  high.head<6>() = rig.platform.travel;
  low = -high;
  neutral.segment<6>(kFirstLeg) = rig.platform.legs(rig::Pose::Zero());
  constexpr std::array kFirstOfStage = {kFirstLeg, kFirstOfSled, kFirstOfShaker};
  for (const rig::Stage stage : {rig::kPlatform, rig::kSled, rig::kShaker}) {
    const rig::Platform* body = rig.stage(stage);
    if (body == nullptr) continue;
    low.segment(kFirstOfStage[stage], body->actuators) = body->limits.low;
    high.segment(kFirstOfStage[stage], body->actuators) = body->limits.high;
    top_speed.segment(kFirstOfStage[stage], body->actuators) = body->limits.speed;
  }
  for (const std::string& name : rig.device.reversed) reversed[channel_named(name, "device.reversed")] = true;
}

double Layout::distance(const Channels& from, const Channels& to) const noexcept {
  return (high > low).select((to - from).abs() / (high - low), 0).maxCoeff();
}

int Layout::channel_named(std::string_view name, std::string_view key) const {
  std::vector<std::string> names;
  for (int channel = 0; channel < kChannels; ++channel) {
    if (!has(channel)) continue;
    if (kChannelNames[channel] == core::lower_case(core::trimmed(name))) return channel;
    names.emplace_back(kChannelNames[channel]);
  }
  throw core::InputError("{}: this rig has no '{}'; use {}", key, name, core::list_choices(names));
}

Channels with_legs_at(const rig::Platform& platform, const Layout& layout, std::optional<double> share) {
  Channels place = layout.neutral;
  if (!share) return place;
  for (int leg = kFirstLeg; leg < kFirstLeg + layout.actuators; ++leg) place[leg] = layout.at_share(leg, *share);
  place.head<6>() = platform.pose_of(place.segment<6>(kFirstLeg)).value_or(rig::Pose::Zero());
  return place;
}

}  // namespace hadley::devices
