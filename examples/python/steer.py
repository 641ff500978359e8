"""Steers to a goal at 50 Hz, and reads the lidar there."""
import math

import hadley

GOAL_M = (12.0, 6.0)

simulation = hadley.Simulation("flat", {"driver.kind": "external", "driver.goal_m": GOAL_M, "duration_s": 60})
while simulation.step(0.02):
    state = simulation.state()
    east_m, north_m = GOAL_M - state.position_m[:2]
    error_rad = math.remainder(math.atan2(north_m, east_m) - state.roll_pitch_yaw_rad[2], math.tau)
    simulation.cmd_vel(1.5, 0.8 * error_rad)

points_m = simulation.scan()
assert points_m is not None, "the lidar has not failed"
print(f"{simulation.outcome} after {simulation.time_s:.1f} s; the lidar sees {len(points_m)} points")
