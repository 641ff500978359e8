std_msgs/Header header
float64 wheel_angle_rad
float64 torque_n_m
