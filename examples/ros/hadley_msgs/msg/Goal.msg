std_msgs/Header header
bool given
float64[2] place_m
uint32 waypoint
bool homing
