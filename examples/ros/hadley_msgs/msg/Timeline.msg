std_msgs/Header header
string state
float64 end_s
uint32 jumps
bool ends_live
