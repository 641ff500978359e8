#include "devices/firmware.hpp"

#include "core/error.hpp"
#include "devices/outsim.hpp"
#include "devices/smc3.hpp"
#include "devices/templated.hpp"

namespace hadley::devices {
namespace {

Channels first_channels(int count, double value) {
  Channels channels = Channels::Zero();
  channels.head(count) = value;
  return channels;
}

class Smc3Firmware : public Firmware {
 public:
  explicit Smc3Firmware(const StandInSettings& settings)
      : Firmware({Channels::Zero(), first_channels(smc3::kMotors, kTop),
                  first_channels(smc3::kMotors,
                                 settings.start_share ? std::round(kTop * *settings.start_share) : smc3::kCentre),
                  settings.response}),
        baud_(static_cast<int>(settings.rig.device.baud.value_or(smc3::kBaud))) {}

  int baud() const override { return baud_; }
  FrameLength frame_length(Bytes bytes) const override { return smc3::frame_length(bytes); }

  Packet obey(Bytes frame, double /*gap_s*/) override {
    const std::string_view word(reinterpret_cast<const char*>(&frame[1]), 3);
    Packet reply;
    if (const int motor = word[0] - 'A'; motor >= 0 && motor < smc3::kMotors) {
      Channels target = servo.target();
      target[motor] = std::clamp(256 * frame[2] + frame[3], smc3::kLowestTarget, smc3::kHighestTarget);
      servo.command(target);
    }
    if (word.starts_with("rd")) tell(word[2] - 'A', reply);
    if (word.starts_with("mo")) monitored_ = word[2] - '1';
    if (word == "ena") servo.stuck = servo.stuck && !std::exchange(disabled_, decltype(disabled_)::Constant(false));
    if (word == "ver") smc3::put_frame(reply, 'v', 0, kVersion);
    return reply;
  }

  Packet run(double step_s, double silence_s) override {
    weak_ = silence_s > kWeakens_s;
    disabled_.head<smc3::kMotors>() = disabled_.head<smc3::kMotors>() ||
                                      servo.position().head<smc3::kMotors>() < smc3::kLowestFeedback ||
                                      servo.position().head<smc3::kMotors>() > smc3::kHighestFeedback;
    servo.stuck = servo.stuck || disabled_;
    Packet said;
    untold_s_ += step_s;
    if (untold_s_ < kMonitorEvery_s) return said;
    untold_s_ = 0;
    tell(monitored_, said);
    return said;
  }

  std::string_view state() const override {
    if (disabled_.any()) return "motor disabled";
    return weak_ ? "holding weakly" : "holding its targets";
  }

 private:
  static constexpr double kTop = 1023, kWeakens_s = 15, kMonitorEvery_s = 0.02;
  static constexpr int kVersion = 70;

  void tell(int motor, Packet& packet) const {
    if (motor < 0 || motor >= smc3::kMotors) return;
    const auto reading = [&](const Channels& counts) { return static_cast<int>(std::lround(counts[motor])) / 4; };
    smc3::put_frame(packet, 'A' + motor, reading(servo.position()), reading(servo.target()));
  }

  int baud_, monitored_ = -1;
  double untold_s_ = 0;
  bool weak_ = false;
  Eigen::Array<bool, kChannels, 1> disabled_ = Eigen::Array<bool, kChannels, 1>::Constant(false);
};

// A controller that goes wherever it is sent, at once, and that may return to its rest when the packets stop.
class ObedientFirmware : public Firmware {
 public:
  ObedientFirmware(Servo actuators, const Channels& rest, const rig::Wiring& wiring)
      : Firmware(std::move(actuators)),
        rest_(rest),
        baud_(static_cast<int>(wiring.baud.value_or(0))),
        hold_s_(wiring.hold_s.value_or(INFINITY)),
        returns_s_(std::min(kReturns_s, 0.8 * (wiring.settle_s - hold_s_))) {}

  int baud() const override { return baud_; }

  Packet run(double /*step_s*/, double silence_s) override {
    if (state_ == "online" && silence_s > hold_s_) {
      servo.glide(rest_, std::max(returns_s_, 0.0));
      state_ = "standby";
    } else if (state_ == "standby" && !servo.gliding()) {
      state_ = "parked";
    }
    return Packet();
  }

  std::string_view state() const override { return state_; }

 protected:
  std::string_view state_ = "parked";

 private:
  static constexpr double kReturns_s = 5;

  Channels rest_;
  int baud_;
  double hold_s_, returns_s_;
};

class ThanosFirmware : public ObedientFirmware {
 public:
  ThanosFirmware(const StandInSettings& settings, const rig::Wiring& wiring)
      : ObedientFirmware({Channels::Zero(), first_channels(settings.rig.platform.actuators, 65'535),
                          at_share(settings, settings.start_share.value_or(*wiring.rest_share)), settings.response},
                         at_share(settings, *wiring.rest_share), wiring) {}

  FrameLength frame_length(Bytes bytes) const override {
    if (bytes[0] != 0xff) return std::nullopt;
    if (bytes.size() < kSize) return 0;
    return bytes[1] == 0xff && bytes[kSize - 2] == 0x0a && bytes[kSize - 1] == 0x0d ? FrameLength(kSize) : std::nullopt;
  }

  Packet obey(Bytes frame, double /*gap_s*/) override {
    take<std::uint16_t>(frame);
    Channels target = Channels::Zero();
    for (double& count : target.head<kSlots>()) count = take<std::uint16_t>(frame);
    servo.command(target);
    state_ = "online";
    return Packet();
  }

 private:
  static constexpr int kSlots = 8;
  static constexpr std::size_t kSize = 20;

  static Channels at_share(const StandInSettings& settings, double share) {
    const Layout layout(settings.rig);
    const auto [low, high] = settings.rig.device.counts.value_or(kThanosCounts);
    Channels counts = Channels::Zero();
    for (int leg = 0; leg < layout.actuators; ++leg) {
      counts[leg] = std::round(std::lerp(low, high, layout.reversed[kFirstLeg + leg] ? 1 - share : share));
    }
    return counts;
  }
};

class TemplateFirmware : public ObedientFirmware {
 public:
  TemplateFirmware(const StandInSettings& settings, const Layout& layout, const rig::Wiring& wiring)
      : ObedientFirmware(servo_for(settings, layout), at_share(settings, layout, wiring.rest_share), wiring),
        packet_(wiring.packet, "device.packet", layout),
        reply_(wiring.reply, "device.reply", layout),
        start_packet_(wiring.start_packet, "device.start_packet", layout),
        stop_packet_(wiring.stop_packet, "device.stop_packet", layout) {}

  FrameLength frame_length(Bytes bytes) const override {
    Channels ignored = Channels::Zero();
    FrameLength longest;
    for (const PacketTemplate* kind : {&packet_, &start_packet_, &stop_packet_}) {
      longest = std::max(longest, kind->read(bytes, ignored));
    }
    return longest;
  }

  Packet obey(Bytes frame, double /*gap_s*/) override {
    Channels target = servo.target();
    if (packet_.read(frame, target) != frame.size()) {
      state_ = stop_packet_.read(frame, target) == frame.size() ? "parked" : "online";
      return Packet();
    }
    servo.command(target);
    state_ = "online";
    return reply_.write(servo.position(), count_++);
  }

 private:
  static Channels at_share(const StandInSettings& settings, const Layout& layout, std::optional<double> share) {
    return layout.mirrored(with_legs_at(settings.rig.platform, layout, share));
  }

  static Servo servo_for(const StandInSettings& settings, const Layout& layout) {
    const rig::Wiring& wiring = settings.rig.device;
    const PacketTemplate packet(wiring.packet, "device.packet", layout);
    Channels high = layout.low;
    for (int channel = 0; channel < kChannels; ++channel) {
      if (packet.carries(channel)) high[channel] = layout.high[channel];
    }
    return {layout.low, high,
            at_share(settings, layout, settings.start_share ? settings.start_share : wiring.rest_share),
            settings.response};
  }

  PacketTemplate packet_, reply_, start_packet_, stop_packet_;
  std::uint32_t count_ = 0;
};

// Motion software that listens. Its channels are the acceleration, over 1 g either way, then the pitch and the roll.
class OutSimFirmware : public Firmware {
 public:
  explicit OutSimFirmware(const StandInSettings& settings)
      : Firmware({-range(), range(), Channels::Zero(), settings.response}) {}

  FrameLength frame_length(Bytes bytes) const override {
    return outsim::decode(bytes) ? FrameLength(bytes.size()) : std::nullopt;
  }

  Packet obey(Bytes frame, double /*gap_s*/) override {
    const outsim::Sample sample = *outsim::decode(frame);
    Channels target = Channels::Zero();
    target.head<5>() << sample.acceleration_m_s2, sample.pitch_rad, sample.roll_rad;
    servo.command(target);
    receiving_ = true;
    return Packet();
  }

  Packet run(double /*step_s*/, double silence_s) override {
    receiving_ = receiving_ && silence_s < 1;
    return Packet();
  }

  std::string_view state() const override { return receiving_ ? "receiving" : "waiting"; }

 private:
  static Channels range() {
    Channels range = first_channels(5, core::kPi / 2);
    range.head<3>() = core::kEarthGravity_m_s2;
    return range;
  }

  bool receiving_ = false;
};

}  // namespace

std::unique_ptr<Firmware> make_firmware(const StandInSettings& settings) {
  const rig::Rig& rig = settings.rig;
  switch (settings.protocol) {
    case rig::Protocol::kMoog:
      return make_moog_firmware(settings);
    case rig::Protocol::kThanos:
      return std::make_unique<ThanosFirmware>(settings, thanos_wiring(rig.device, rig.platform.actuators));
    case rig::Protocol::kSmc3:
      return std::make_unique<Smc3Firmware>(settings);
    case rig::Protocol::kOutSim:
      return std::make_unique<OutSimFirmware>(settings);
    default:
      if (rig.device.packet.empty()) throw core::InputError("a template is part of a rig file; name one with --rig");
      return std::make_unique<TemplateFirmware>(settings, Layout(rig), rig.device);
  }
}

}  // namespace hadley::devices
