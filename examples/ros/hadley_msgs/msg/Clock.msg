std_msgs/Header header
int64 tick
uint64 state_hash
float32 longest_tick_us
int64 overruns
