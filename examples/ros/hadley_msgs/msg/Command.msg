std_msgs/Header header
int64 tick
string name
string source
uint32 vehicle
float64[] values
