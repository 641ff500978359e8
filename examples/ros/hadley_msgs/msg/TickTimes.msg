std_msgs/Header header
float64[] from_us
float64[] to_us
uint64[] count
