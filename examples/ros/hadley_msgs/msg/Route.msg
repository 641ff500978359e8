std_msgs/Header header
float64[] x_m
float64[] y_m
float64[2] goal_m
bool reaches_goal
string reason
