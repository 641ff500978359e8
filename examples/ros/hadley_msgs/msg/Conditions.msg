std_msgs/Header header
bool sun_set
float64 sun_elevation_rad
float64 sun_azimuth_rad
float64 visibility_m
