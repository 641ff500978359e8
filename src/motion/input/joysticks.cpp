#include "input/joysticks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include <SDL.h>
#include <fmt/format.h>
#include <unistd.h>

#include "core/text.hpp"

namespace hadley::input {
namespace {

constexpr auto kEffectTime_ms = static_cast<Uint32>(Joysticks::kEffectTime_s * 1000);
// Some wheels queue their orders, and lag by seconds if an effect is restarted with each change.
constexpr double kRestartEvery_s = 0.03;
constexpr double kProbeEvery_s = 1;
constexpr const char* kNoDriver =
    "its driver offers no steady force; if it has a motor, install the wheel's own driver";
constexpr std::array<Uint8, 4> kHatWays = {SDL_HAT_UP, SDL_HAT_RIGHT, SDL_HAT_DOWN, SDL_HAT_LEFT};

Sint16 effect_level(double share) { return static_cast<Sint16>(std::lround(core::clamp_size(share, 1) * 32'767)); }

// An effect's direction is where the force comes from: x is the driver's right, and y is towards them.
SDL_HapticEffect effect_of(const Vec2& force) {
  SDL_HapticEffect effect{};
  effect.constant.type = SDL_HAPTIC_CONSTANT;
  effect.constant.length = kEffectTime_ms;
  if (force.x() == 0) {
    effect.constant.direction.type = SDL_HAPTIC_STEERING_AXIS;
    effect.constant.level = effect_level(force.y());
  } else {
    const Vec2 way = force.normalized();
    effect.constant.direction = {SDL_HAPTIC_CARTESIAN, {effect_level(way.y()), effect_level(way.x()), 0}};
    effect.constant.level = effect_level(force.norm());
  }
  return effect;
}

// SDL knows only the commoner wheels. What has no stick must not have a pedal taken for one.
Joystick::Kind kind_of(SDL_Joystick* stick, const std::string& name) {
  const auto called = [name = core::lower_case(name)](const char* word) {
    return name.find(word) != std::string::npos;
  };
  const SDL_JoystickType type = SDL_JoystickGetType(stick);
  if (type == SDL_JOYSTICK_TYPE_WHEEL || called("wheel")) return Joystick::Kind::kWheel;
  const bool plain = type == SDL_JOYSTICK_TYPE_UNKNOWN || type == SDL_JOYSTICK_TYPE_FLIGHT_STICK ||
                     type == SDL_JOYSTICK_TYPE_GAMECONTROLLER || type == SDL_JOYSTICK_TYPE_ARCADE_STICK;
  const bool odd = std::ranges::any_of(
      std::array{"pedal", "rudder", "throttle", "acceleromet", "motion", "mouse", "keyboard"}, called);
  return plain && !odd && SDL_JoystickNumButtons(stick) > 0 ? Joystick::Kind::kStick : Joystick::Kind::kOther;
}

void name_gamepad_parts(int index, int plain_buttons, Joystick& joystick) {
  SDL_GameController* pad = SDL_GameControllerOpen(index);
  if (pad == nullptr) return;
  joystick.kind = Joystick::Kind::kGamepad;
  const auto name = [&](const char* part, const SDL_GameControllerButtonBind& bind) {
    if (bind.bindType == SDL_CONTROLLER_BINDTYPE_AXIS) joystick.axis_named[part] = bind.value.axis;
    if (bind.bindType == SDL_CONTROLLER_BINDTYPE_BUTTON) joystick.button_named[part] = bind.value.button;
    if (bind.bindType == SDL_CONTROLLER_BINDTYPE_HAT) {
      const auto way = static_cast<int>(std::ranges::find(kHatWays, bind.value.hat.hat_mask) - kHatWays.begin());
      joystick.button_named[part] = plain_buttons + 4 * bind.value.hat.hat + way;
    }
  };
  for (int number = 0; number < SDL_CONTROLLER_AXIS_MAX; ++number) {
    const auto axis = static_cast<SDL_GameControllerAxis>(number);
    name(SDL_GameControllerGetStringForAxis(axis), SDL_GameControllerGetBindForAxis(pad, axis));
  }
  for (int number = 0; number < SDL_CONTROLLER_BUTTON_MAX; ++number) {
    const auto button = static_cast<SDL_GameControllerButton>(number);
    name(SDL_GameControllerGetStringForButton(button), SDL_GameControllerGetBindForButton(pad, button));
  }
  SDL_GameControllerClose(pad);
}

}  // namespace

class Joysticks::OpenDevice {
 public:
  OpenDevice(int index, SDL_Joystick* stick) : stick_(stick) {
    const char* name = SDL_JoystickName(stick);
    state_.id = SDL_JoystickInstanceID(stick);
    state_.name = name != nullptr && *name != 0 ? name : "Unnamed device";
    state_.usb_id = fmt::format("{:04x}:{:04x}", SDL_JoystickGetVendor(stick), SDL_JoystickGetProduct(stick));
    state_.kind = kind_of(stick, state_.name);
    if (state_.kind == Joystick::Kind::kStick) name_gamepad_parts(index, SDL_JoystickNumButtons(stick), state_);
    // Until a motor that can push is found. That one is never made to rumble, which would go round its limit.
    if (state_.kind != Joystick::Kind::kWheel && SDL_JoystickHasRumble(stick_) == SDL_TRUE)
      state_.feedback = Joystick::Feedback::kRumble;
    may_have_motor_ = SDL_JoystickIsHaptic(stick_) == SDL_TRUE;
    if (!may_have_motor_ && state_.kind == Joystick::Kind::kWheel) state_.motor_fault = kNoDriver;
  }
  OpenDevice(const OpenDevice&) = delete;
  OpenDevice& operator=(const OpenDevice&) = delete;
  ~OpenDevice() {
    push(Vec2::Zero(), 0);
    close_motor();
    SDL_JoystickClose(stick_);
  }

  bool has_motor() const { return motor_ != nullptr; }

  // Whether it is time to look for its motor. The system may grant the right to it a moment after it is plugged in.
  bool probe_due(double now_s) {
    if (!may_have_motor_ || has_motor() || now_s - probed_s_ < kProbeEvery_s) return false;
    probed_s_ = now_s;
    const char* path = SDL_JoystickPath(stick_);
    if (path == nullptr || access(path, W_OK) == 0) return true;
    if (state_.feedback == Joystick::Feedback::kNone)
      state_.motor_fault = fmt::format("{} cannot be written; join the group that owns it, and log in again", path);
    return false;
  }

  void open_motor() {
    motor_ = SDL_HapticOpenFromJoystick(stick_);
    if (motor_ == nullptr) return fail_motor();
    const unsigned abilities = SDL_HapticQuery(motor_);
    if ((abilities & SDL_HAPTIC_CONSTANT) == 0) {
      may_have_motor_ = false;
      state_.motor_fault = state_.kind == Joystick::Kind::kWheel ? kNoDriver : "";
      return close_motor();
    }
    SDL_HapticEffect none = effect_of(Vec2::Zero());
    effect_ = SDL_HapticNewEffect(motor_, &none);
    if (effect_ < 0) return fail_motor();
    // A wheel's own spring, which is on from power-up, would hide the force. SDL leaves it on for a joystick's motor.
    if ((abilities & SDL_HAPTIC_AUTOCENTER) != 0) SDL_HapticSetAutocenter(motor_, 0);
    state_.feedback = Joystick::Feedback::kForce;
    state_.motor_fault.clear();
  }

  const Joystick& read() {
    state_.axes.clear();
    state_.buttons.clear();
    for (int i = 0; i < SDL_JoystickNumAxes(stick_); ++i) {
      state_.axes.push_back(std::max(SDL_JoystickGetAxis(stick_, i) / 32'767.0, -1.0));
    }
    for (int i = 0; i < SDL_JoystickNumButtons(stick_); ++i)
      state_.buttons.push_back(SDL_JoystickGetButton(stick_, i) != 0);
    for (int i = 0; i < SDL_JoystickNumHats(stick_); ++i) {
      for (const Uint8 way : kHatWays) state_.buttons.push_back((SDL_JoystickGetHat(stick_, i) & way) != 0);
    }
    return state_;
  }

  void push(const Vec2& force, double now_s) {
    if (effect_ < 0) return;
    if (force.isZero()) {
      if (std::exchange(started_s_, -HUGE_VAL) != -HUGE_VAL) SDL_HapticStopEffect(motor_, effect_);
      return;
    }
    if (SDL_HapticEffect effect = effect_of(force); force != held_) {
      if (SDL_HapticUpdateEffect(motor_, effect_, &effect) != 0) return fail_motor();
      held_ = force;
    }
    if (now_s - started_s_ < kRestartEvery_s) return;
    if (SDL_HapticRunEffect(motor_, effect_, 1) != 0) return fail_motor();
    started_s_ = now_s;
  }

  void rumble(double left, double right) {
    if (state_.feedback != Joystick::Feedback::kRumble) return;
    const auto strength = [](double share) { return static_cast<Uint16>(std::clamp(share, 0.0, 1.0) * 65'535); };
    SDL_JoystickRumble(stick_, strength(left), strength(right), kEffectTime_ms);
  }

 private:
  void close_motor() {
    if (motor_ != nullptr) SDL_HapticClose(std::exchange(motor_, nullptr));
    effect_ = -1;
    held_ = Vec2::Zero();
    started_s_ = -HUGE_VAL;
  }

  void fail_motor() {
    if (state_.feedback == Joystick::Feedback::kForce) state_.feedback = Joystick::Feedback::kNone;
    if (state_.feedback == Joystick::Feedback::kNone) {
      state_.motor_fault =
          fmt::format("its motor does not respond ({}); close other programs that use it", SDL_GetError());
    }
    close_motor();
  }

  SDL_Joystick* stick_;
  SDL_Haptic* motor_ = nullptr;
  int effect_ = -1;
  Vec2 held_ = Vec2::Zero();
  double started_s_ = -HUGE_VAL, probed_s_ = -HUGE_VAL;
  bool may_have_motor_ = false;  // it may have a motor that can push
  Joystick state_;
};

Joysticks::Joysticks() : sdl_(SDL_INIT_GAMECONTROLLER) {
  // Everything is polled, so events would only pile up.
  SDL_JoystickEventState(SDL_IGNORE);
  SDL_GameControllerEventState(SDL_IGNORE);
}

Joysticks::~Joysticks() = default;

// SDL lists the motors as its subsystem starts, and opens none while that list is empty. Starting it again would close
// those that are open.
void Joysticks::find_motor(OpenDevice& device) {
  if (std::ranges::none_of(opened_, [](const auto& entry) { return entry.second && entry.second->has_motor(); }))
    haptics_.emplace(SDL_INIT_HAPTIC);
  device.open_motor();
}

std::vector<Joystick> Joysticks::read(double now_s) {
  SDL_JoystickUpdate();
  std::set<int> present;
  for (int index = 0; index < SDL_NumJoysticks(); ++index) present.insert(SDL_JoystickGetDeviceInstanceID(index));
  // First, or SDL would give a device that is back under its old name the motor that it had, which is dead.
  std::erase_if(opened_, [&](const auto& entry) { return !present.contains(entry.first); });

  std::vector<Joystick> joysticks;
  for (int index = 0; index < SDL_NumJoysticks(); ++index) {
    const int id = SDL_JoystickGetDeviceInstanceID(index);
    if (const auto found = opened_.find(id); found != opened_.end()) {
      if (!found->second) continue;
      if (found->second->probe_due(now_s)) find_motor(*found->second);
      joysticks.push_back(found->second->read());
      continue;
    }
    // It has no readings until the next update. One that cannot be opened is not tried again.
    SDL_Joystick* stick = SDL_JoystickOpen(index);
    opened_[id] = stick != nullptr ? std::make_unique<OpenDevice>(index, stick) : nullptr;
  }
  return joysticks;
}

void Joysticks::push(int id, const Vec2& force, double now_s) { opened_.at(id)->push(force, now_s); }
void Joysticks::rumble(int id, double left, double right) { opened_.at(id)->rumble(left, right); }

}  // namespace hadley::input
