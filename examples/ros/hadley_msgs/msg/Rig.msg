std_msgs/Header header
string mode
string device
string device_fault
float64[2] sled_m
float64[3] head_offset_m
float64[3] head_roll_pitch_yaw_rad
