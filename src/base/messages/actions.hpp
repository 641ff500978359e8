#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "core/keys.hpp"
#include "messages/route.hpp"
#include "messages/state.hpp"

// Every command, declared once. Its parser, recorded form, TypeScript type and row in the manual all come from here.
// To add one, write its struct and name it in `Action`. Names and the order of fields are stored in recordings, so
// change neither.
namespace hadley::cmd {

enum class Target {
  kVehicle,
  kWorld,  // faults, the sky and notes: what an instructor changes, and the event log lists
  kRig,
  kArm,  // of a capture
  kClock,
  kEverything,
};
using enum Target;

enum Trait : unsigned {
  kPlain = 0,
  kStop = 1U << 0,           // brings something to rest, so no full queue may lose it
  kStopsHardware = 1U << 1,  // of the rig or a capture's table; anyone may give it
  kMoves = 1U << 2,          // a halted rover refuses it from a person
  kAutopilot = 1U << 3,      // engages the autopilot
  kSteers = 1U << 4,         // lapses unless it is renewed, and replaces the one before
  kText = 1U << 5,           // takes `text`, as the command's note
  kEvent = 1U << 6,          // may be the `do` of a scenario's event
  kOrder = 1U << 7,          // may be one of `driver.orders`
  kInternal = 1U << 8,       // only Hadley gives it
  kProgram = 1U << 9,        // a controller's, which a person who steers overrules; in lockstep it makes a step
};

struct Spec {
  std::string_view name;
  Target target;
  unsigned traits;
  std::string_view help;
};

// A double is a number, an int a whole number, and an enum one of `choices`. A key that ends in _deg is held in
// radians.
struct Field {
  std::string_view key;
  core::Range range{};
  std::string_view help{};
  std::span<const std::string_view> choices{};
  bool optional = false;  // left out, it keeps the struct's default
};

inline constexpr int kAllWheels = -1;
inline constexpr Field kWheelField{"wheel", {0, messages::kMaxWheels - 1}, "a wheel's name, or all"};
// Wider than any vehicle's range; each keeps to its own.
inline constexpr core::Range kAnyRate{-100, 100};
inline constexpr core::Range kAnyPlace_m{-1e7, 1e7};

// Driving

struct Drive {
  static constexpr Spec kSpec{"drive", kVehicle, kSteers, "Takes the controls, for 0.45 s"};
  double speed_m_s = 0, steer = 0;
  void fields(auto& io) {
    io(speed_m_s, {"speed_m_s", kAnyRate, "0 brakes"});
    io(steer, {"steer", {-1, 1}, "1 is left"});
  }
};
struct CmdVel {
  static constexpr Spec kSpec{"cmd_vel", kVehicle, kSteers | kMoves | kProgram, "Drives as a twist on /cmd_vel does"};
  double speed_m_s = 0, yaw_rate_rad_s = 0, left_m_s = 0;
  void fields(auto& io) {
    io(speed_m_s, {"speed_m_s", kAnyRate});
    io(yaw_rate_rad_s, {"yaw_rate_rad_s", kAnyRate});
    io(left_m_s, {.key = "left_m_s", .range = kAnyRate, .help = "for a rover that can crab", .optional = true});
  }
};
struct WheelSpeed {
  static constexpr Spec kSpec{"wheel_speed", kVehicle, kSteers | kMoves | kProgram,
                              "Turns one wheel, for 0.45 s; those that are given no speed roll free"};
  int wheel = 0;
  double rate_rad_s = 0;
  void fields(auto& io) {
    io(wheel, kWheelField);
    io(rate_rad_s, {"rate_rad_s", {-1e4, 1e4}, "positive rolls forwards"});
  }
};
struct WheelAngle {
  static constexpr Spec kSpec{"wheel_angle", kVehicle, kSteers | kMoves | kProgram,
                              "Sets the joint that steers a wheel, for 0.45 s"};
  int wheel = 0;
  double angle_rad = 0;
  void fields(auto& io) {
    io(wheel, kWheelField);
    io(angle_rad, {"angle_deg", {-360, 360}, "positive is left"});
  }
};
struct Steering {
  static constexpr Spec kSpec{"steering", kVehicle, kEvent | kOrder, "Chooses what steer does, if the rover can"};
  messages::Steering mode = messages::Steering::kArc;
  void fields(auto& io) { io(mode, {.key = "mode", .choices = messages::kSteeringNames}); }
};
struct Coast {
  static constexpr Spec kSpec{"coast", kVehicle, kSteers | kMoves, "Rolls with neither motors nor brakes, for 0.45 s"};
  double steer = 0;
  void fields(auto& io) { io(steer, {"steer", {-1, 1}, "1 is left"}); }
};
struct SpeedUp {
  static constexpr Spec kSpec{"speed_up", kVehicle, kMoves, "Raises the cruise speed, and sets off if nobody steers"};
};
struct SlowDown {
  static constexpr Spec kSpec{"slow_down", kVehicle, kStop, "Lowers the cruise speed; from the lowest, stops"};
};
struct EndCruise {
  static constexpr Spec kSpec{"end_cruise", kVehicle, kStop | kInternal, "Brakes a cruising rover whose driver left"};
};
struct Recover {
  static constexpr Spec kSpec{"recover", kVehicle, kPlain, "Sets the rover on the last ground that it could drive"};
};

// The autopilot

struct AutopilotOn {
  static constexpr Spec kSpec{"autopilot_on", kVehicle, kAutopilot | kMoves | kEvent, "Plans from where the rover is"};
};
struct AutopilotOff {
  static constexpr Spec kSpec{"autopilot_off", kVehicle, kStop | kEvent, "Brakes, and waits for a person"};
};
struct GoTo {
  static constexpr Spec kSpec{"go_to", kVehicle, kAutopilot | kMoves | kEvent, "Sends the autopilot to a new goal"};
  double x_m = 0, y_m = 0;
  void fields(auto& io) {
    io(x_m, {"x_m", kAnyPlace_m});
    io(y_m, {"y_m", kAnyPlace_m});
  }
};
struct MoveGoal {
  static constexpr Spec kSpec{"move_goal", kVehicle, kEvent, "Gives whoever is driving a new goal"};
  double x_m = 0, y_m = 0;
  void fields(auto& io) {
    io(x_m, {"x_m", kAnyPlace_m});
    io(y_m, {"y_m", kAnyPlace_m});
  }
};
struct ReturnToBase {
  static constexpr Spec kSpec{"return_to_base", kVehicle, kAutopilot | kMoves | kEvent,
                              "Sends the autopilot to where the rover started, and keeps the goal"};
};
struct FollowRoute {
  static constexpr Spec kSpec{"follow_route", kVehicle, kInternal, "Gives the autopilot the planner's route"};
  const messages::Route* route = nullptr;  // its maker keeps it until well after the next has replaced it
};

// The console

struct PowerOn {
  static constexpr Spec kSpec{"power_on", kVehicle, kPlain, "Switches the power on"};
};
struct PowerOff {
  static constexpr Spec kSpec{"power_off", kVehicle, kStop, "Switches everything off, and ends an emergency"};
};
struct StartRover {
  static constexpr Spec kSpec{"start_rover", kVehicle, kPlain, "Lets a powered rover move"};
};
struct StopRover {
  static constexpr Spec kSpec{"stop_rover", kVehicle, kStop, "Brakes, until the rover is started again"};
};
struct EmergencyStop {
  static constexpr Spec kSpec{"emergency_stop", kEverything, kStop | kStopsHardware, "Stops every rover and the rig"};
};
struct HeadlightsOn {
  static constexpr Spec kSpec{"headlights_on", kVehicle, kEvent, "Switches the headlights on"};
};
struct HeadlightsOff {
  static constexpr Spec kSpec{"headlights_off", kVehicle, kEvent, "Switches the headlights off"};
};
struct LidarOn {
  static constexpr Spec kSpec{"lidar_on", kVehicle, kEvent, "Switches the lidar on, whatever the scenario says"};
};
struct LidarOff {
  static constexpr Spec kSpec{"lidar_off", kVehicle, kEvent, "Switches the lidar off"};
};
struct LevellingOn {
  static constexpr Spec kSpec{"levelling_on", kVehicle, kEvent, "Has the suspension level the body, if it can"};
};
struct LevellingOff {
  static constexpr Spec kSpec{"levelling_off", kVehicle, kEvent, "Switches levelling off"};
};
struct TuneLevelling {
  static constexpr Spec kSpec{"tune_levelling", kVehicle, kPlain, "Sets the gain of levelling"};
  double gain = 1;
  void fields(auto& io) { io(gain, {"gain", {0, 2}, "a multiple of the rover's own"}); }
};

// A rover with free axles

struct Pose {
  static constexpr Spec kSpec{"pose", kVehicle, kMoves | kOrder, "Sets the pose of a rover with free axles"};
  messages::Stance pose = messages::Stance::kStandard;
  double angle_rad = core::radians(20);
  void fields(auto& io) {
    io(pose, {.key = "pose", .choices = messages::kStanceNames});
    io(angle_rad, {.key = "angle_deg", .range = {-40, 40}, .help = "positive turns the axles left", .optional = true});
  }
};
struct InchwormOn {
  static constexpr Spec kSpec{"inchworm_on", kVehicle, kMoves | kOrder, "Starts the inchworm gait"};
};
struct InchwormOff {
  static constexpr Spec kSpec{"inchworm_off", kVehicle, kOrder, "Ends the inchworm gait"};
};
struct Couple {
  static constexpr Spec kSpec{"couple", kVehicle, kMoves | kOrder, "Readies the hitches to latch"};
};
struct Uncouple {
  static constexpr Spec kSpec{"uncouple", kVehicle, kOrder, "Frees the hitches"};
};

// The instructor

struct FailMotor {
  static constexpr Spec kSpec{"fail_motor", kWorld, kEvent, "Lets a wheel roll free; its brake still works"};
  int wheel = 0;
  void fields(auto& io) { io(wheel, kWheelField); }
};
struct LockWheel {
  static constexpr Spec kSpec{"lock_wheel", kWorld, kEvent, "Puts a wheel's brake full on"};
  int wheel = 0;
  void fields(auto& io) { io(wheel, kWheelField); }
};
struct FailSensor {
  static constexpr Spec kSpec{"fail_sensor", kWorld, kEvent, "Silences a sensor"};
  messages::Sensor sensor = messages::Sensor::kLidar;
  void fields(auto& io) { io(sensor, {.key = "sensor", .choices = messages::kSensorNames}); }
};
struct Repair {
  static constexpr Spec kSpec{"repair", kWorld, kEvent, "Ends the vehicle's faults"};
};
struct Place {
  static constexpr Spec kSpec{"place", kWorld, kPlain, "Sets the vehicle on the ground there, at rest"};
  double x_m = 0, y_m = 0, heading_rad = 0;
  void fields(auto& io) {
    io(x_m, {"x_m", kAnyPlace_m});
    io(y_m, {"y_m", kAnyPlace_m});
    io(heading_rad, {"heading_deg", {-360, 360}, "anticlockwise from the map's x"});
  }
};
struct SetSun {
  static constexpr Spec kSpec{"set_sun", kWorld, kEvent, "Moves the Sun"};
  double elevation_rad = 0, azimuth_rad = 0;
  void fields(auto& io) {
    io(elevation_rad, {"elevation_deg", {-90, 90}});
    io(azimuth_rad, {"azimuth_deg", {-360, 360}, "clockwise from north"});
  }
};
struct SetFog {
  static constexpr Spec kSpec{"set_fog", kWorld, kEvent, "Sets the fog"};
  double visibility_m = 0;
  void fields(auto& io) { io(visibility_m, {"visibility_m", {0, 1e6}, "0 clears it"}); }
};
struct Message {
  static constexpr Spec kSpec{"message", kWorld, kText | kEvent, "Shows the driver a message"};
};
struct Mark {
  static constexpr Spec kSpec{"mark", kWorld, kText | kEvent, "Marks the moment"};
};

// The rig

struct RigEngage {
  static constexpr Spec kSpec{"rig_engage", kRig, kPlain, "Starts the rig moving"};
};
struct RigPark {
  static constexpr Spec kSpec{"rig_park", kRig, kPlain, "Eases the rig to rest, and ends a stop"};
};
struct RigHold {
  static constexpr Spec kSpec{"rig_hold", kRig, kPlain, "Holds a running rig still"};
};
struct RigStop {
  static constexpr Spec kSpec{"rig_stop", kRig, kStop | kStopsHardware, "Stops the rig where it is"};
};
struct TuneCueing {
  static constexpr Spec kSpec{"tune_cueing", kRig, kPlain, "Sets the gain of cueing"};
  double gain = 1;
  void fields(auto& io) { io(gain, {"gain", {0, 10}}); }
};
struct Manoeuvre {
  static constexpr Spec kSpec{"manoeuvre", kRig, kPlain, "Changes to that manoeuvre's cueing settings"};
  int number = 0;
  void fields(auto& io) { io(number, {"number", {0, 64}}); }
};

// A capture

struct MoveTip {
  static constexpr Spec kSpec{"move_tip", kArm, kPlain, "Moves the arm's tip, for 0.45 s"};
  int axis = 0;
  double share = 0;
  void fields(auto& io) {
    io(axis, {"axis", {0, 5}, "along x, y and z, then about them"});
    io(share, {"share", {-1, 1}, "of its top speed"});
  }
};
struct Snare {
  static constexpr Spec kSpec{"snare", kArm, kPlain, "Closes the snare"};
};

// The clock

struct Pause {
  static constexpr Spec kSpec{"pause", kClock, kPlain, "Stops the clock"};
};
struct Resume {
  static constexpr Spec kSpec{"resume", kClock, kPlain, "Starts the clock again"};
};
struct Advance {
  static constexpr Spec kSpec{"advance", kClock, kPlain, "Runs a paused drive for that long"};
  double duration_s = messages::kTick_s;
  void fields(auto& io) { io(duration_s, {"duration_s", {messages::kTick_s, 1e7}}); }
};
struct Step {
  static constexpr Spec kSpec{"step", kClock, kPlain, "Runs a paused drive for exactly that many ticks of 1 ms"};
  int ticks = 1;
  void fields(auto& io) { io(ticks, {"ticks", {1, 1e9}}); }
};
struct Reset {
  static constexpr Spec kSpec{"reset", kClock, kPlain, "Begins the drive again from time 0, as a new take"};
};
struct Seek {
  static constexpr Spec kSpec{"seek", kClock, kPlain, "Shows that moment of the drive"};
  double time_s = 0;
  void fields(auto& io) { io(time_s, {"time_s", {0, 1e7}}); }
};
struct TakeOver {
  static constexpr Spec kSpec{"take_over", kClock, kPlain, "Drives on from the moment shown"};
};

using Action =
    std::variant<Drive, CmdVel, WheelSpeed, WheelAngle, Steering, Coast, SpeedUp, SlowDown, EndCruise, Recover,
                 AutopilotOn, AutopilotOff, GoTo, MoveGoal, ReturnToBase, FollowRoute, PowerOn, PowerOff, StartRover,
                 StopRover, EmergencyStop, HeadlightsOn, HeadlightsOff, LidarOn, LidarOff, LevellingOn, LevellingOff,
                 TuneLevelling, Pose, InchwormOn, InchwormOff, Couple, Uncouple, FailMotor, LockWheel, FailSensor,
                 Repair, Place, SetSun, SetFog, Message, Mark, RigEngage, RigPark, RigHold, RigStop, TuneCueing,
                 Manoeuvre, MoveTip, Snare, Pause, Resume, Advance, Step, Reset, Seek, TakeOver>;

}  // namespace hadley::cmd
