std_msgs/Header header
string name
string source
uint32 vehicle
string text
