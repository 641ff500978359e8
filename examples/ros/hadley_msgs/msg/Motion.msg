std_msgs/Header header
float64[3] offset_m
float64[3] roll_pitch_yaw_rad
float64[] legs_m
float64 leg_use
bool limited
bool at_rest
