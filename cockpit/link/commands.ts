// Made from src/base/messages/actions.hpp: HADLEY_UPDATE_DOCS=1 build/tests/messages_test

export type Command = { vehicle?: number } & (
  | { name: "drive"; speed_m_s: number; steer: number }
  | { name: "cmd_vel"; speed_m_s: number; yaw_rate_rad_s: number; left_m_s?: number }
  | { name: "wheel_speed"; wheel: number | string; rate_rad_s: number }
  | { name: "wheel_angle"; wheel: number | string; angle_deg: number }
  | { name: "steering"; mode: "arc" | "crab" | "turn-in-place" }
  | { name: "coast"; steer: number }
  | { name: "speed_up" }
  | { name: "slow_down" }
  | { name: "recover" }
  | { name: "autopilot_on" }
  | { name: "autopilot_off" }
  | { name: "go_to"; x_m: number; y_m: number }
  | { name: "move_goal"; x_m: number; y_m: number }
  | { name: "return_to_base" }
  | { name: "power_on" }
  | { name: "power_off" }
  | { name: "start_rover" }
  | { name: "stop_rover" }
  | { name: "emergency_stop" }
  | { name: "headlights_on" }
  | { name: "headlights_off" }
  | { name: "lidar_on" }
  | { name: "lidar_off" }
  | { name: "levelling_on" }
  | { name: "levelling_off" }
  | { name: "tune_levelling"; gain: number }
  | { name: "pose"; pose: "standard" | "crab" | "symmetric" | "front" | "rear"; angle_deg?: number }
  | { name: "inchworm_on" }
  | { name: "inchworm_off" }
  | { name: "couple" }
  | { name: "uncouple" }
  | { name: "fail_motor"; wheel: number | string }
  | { name: "lock_wheel"; wheel: number | string }
  | { name: "fail_sensor"; sensor: "lidar" | "cameras" | "imu" | "odometer" }
  | { name: "repair" }
  | { name: "place"; x_m: number; y_m: number; heading_deg: number }
  | { name: "set_sun"; elevation_deg: number; azimuth_deg: number }
  | { name: "set_fog"; visibility_m: number }
  | { name: "message"; text?: string }
  | { name: "mark"; text?: string }
  | { name: "rig_engage" }
  | { name: "rig_park" }
  | { name: "rig_hold" }
  | { name: "rig_stop" }
  | { name: "tune_cueing"; gain: number }
  | { name: "manoeuvre"; number: number }
  | { name: "move_tip"; axis: number; share: number }
  | { name: "snare" }
  | { name: "pause" }
  | { name: "resume" }
  | { name: "advance"; duration_s: number }
  | { name: "step"; ticks: number }
  | { name: "reset" }
  | { name: "seek"; time_s: number }
  | { name: "take_over" }
);

// Those of the rig and the capture's arm.
export const WITHOUT_VEHICLE = new Set([
  "rig_engage",
  "rig_park",
  "rig_hold",
  "rig_stop",
  "tune_cueing",
  "manoeuvre",
  "move_tip",
  "snare",
]);
