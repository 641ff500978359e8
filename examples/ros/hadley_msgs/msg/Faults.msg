std_msgs/Header header
uint8[] failed_motors
uint8[] locked_wheels
string[] sensors
