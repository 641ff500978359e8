hadley_msgs/Event[] events
