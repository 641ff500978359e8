#include "recording/rig_encoder.hpp"

#include "recording/cdr.hpp"
#include "recording/ros_messages.hpp"
#include "recording/topics.hpp"

namespace hadley::recording {
namespace {

constexpr messages::Tick kTicksPerRigStatus = 20;

}  // namespace

struct RigEncoder::Parts {
  cdr::Writer writer;
};

RigEncoder::RigEncoder() : parts_(std::make_unique<Parts>()) {}
RigEncoder::~RigEncoder() = default;

void RigEncoder::encode(const messages::Frame& frame, std::string_view device, std::string_view fault,
                        const std::function<void(const Message&)>& sink) {
  if (frame.vehicle != 0 || frame.tick % kTicksPerRigStatus != 0) return;
  ros::Rig status{{}, std::string(name_of(frame.rig.mode)), std::string(device), std::string(fault), frame.rig.sled_m};
  Vec3::Map(status.head_offset_m.data()) = frame.rig.head_offset_m;
  Vec3::Map(status.head_roll_pitch_yaw_rad.data()) = frame.rig.head_roll_pitch_yaw_rad;
  const std::lldiv_t time = std::lldiv(std::llround(frame.time_s * 1e9), 1'000'000'000);
  status.header = {static_cast<std::int32_t>(time.quot), static_cast<std::uint32_t>(time.rem)};
  sink({index_of({Stream::kRig}), static_cast<std::uint64_t>(std::llround(frame.time_s * 1e9)),
        parts_->writer.encode(status)});
}

}  // namespace hadley::recording
