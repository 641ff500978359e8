std_msgs/Header header
float64[] x_m
float64[] y_m
float64 length_m
float64 energy_wh
float64 battery_wh
bool warning
string reason
