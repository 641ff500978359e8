std_msgs/Header header
string power
float64 cruise_m_s
bool headlights
bool lidar
float64 cueing_gain
float64 delay_s
