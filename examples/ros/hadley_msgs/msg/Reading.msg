std_msgs/Header header
int64 tick
geometry_msgs/Pose fixture
geometry_msgs/Wrench wrench
string alarm
