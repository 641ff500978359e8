# Nav2 in ROS 2 Jazzy, for the rover lrv. It needs no map and no localiser, since it plans in odom.
# With a localiser, make each global_frame that is marked "or map" map. For another rover, take the footprint and the
# turning radius from `hadley rover info`.

bt_navigator:
  ros__parameters:
    global_frame: odom  # or map
    robot_base_frame: base_link
    odom_topic: /odom

planner_server:
  ros__parameters:
    planner_plugins: [GridBased]
    GridBased:
      plugin: nav2_smac_planner::SmacPlannerHybrid
      motion_model_for_search: REEDS_SHEPP
      minimum_turning_radius: 4.0  # 3.1 m at full lock, and some to spare for slip
      tolerance: 1.0
      allow_unknown: true
      analytic_expansion_max_length: 20.0
      lookup_table_size: 30.0

controller_server:
  ros__parameters:
    controller_frequency: 20.0
    progress_checker_plugins: [progress_checker]
    goal_checker_plugins: [goal_checker]
    controller_plugins: [FollowPath]
    progress_checker:
      plugin: nav2_controller::SimpleProgressChecker
      required_movement_radius: 0.5
      movement_time_allowance: 20.0
    goal_checker:
      plugin: nav2_controller::SimpleGoalChecker
      xy_goal_tolerance: 1.0
      yaw_goal_tolerance: 3.2  # any heading, since the rover cannot turn in place
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      desired_linear_vel: 1.0
      lookahead_dist: 3.0
      regulated_linear_scaling_min_radius: 4.0
      approach_velocity_scaling_dist: 3.0
      use_rotate_to_heading: false
      allow_reversing: true

global_costmap:
  global_costmap:
    ros__parameters:
      global_frame: odom  # or map
      robot_base_frame: base_link
      footprint: "[[1.6, 1.05], [1.6, -1.05], [-1.6, -1.05], [-1.6, 1.05]]"
      rolling_window: true
      width: 200
      height: 200
      resolution: 0.25
      update_frequency: 2.0
      plugins: [obstacle_layer, inflation_layer]
      obstacle_layer:
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: scan
        scan:
          topic: /scan
          data_type: LaserScan
          marking: true
          clearing: true
          inf_is_valid: true
          max_obstacle_height: 2.0
          obstacle_max_range: 20.0
          raytrace_max_range: 22.0
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 3.0
        cost_scaling_factor: 1.5

local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      robot_base_frame: base_link
      footprint: "[[1.6, 1.05], [1.6, -1.05], [-1.6, -1.05], [-1.6, 1.05]]"
      rolling_window: true
      width: 24
      height: 24
      resolution: 0.1
      update_frequency: 5.0
      plugins: [obstacle_layer, inflation_layer]
      obstacle_layer:
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: scan
        scan:
          topic: /scan
          data_type: LaserScan
          marking: true
          clearing: true
          inf_is_valid: true
          max_obstacle_height: 2.0
          obstacle_max_range: 12.0
          raytrace_max_range: 14.0
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 2.0
        cost_scaling_factor: 1.5

behavior_server:
  ros__parameters:
    global_frame: odom  # or map
    local_frame: odom
    robot_base_frame: base_link

velocity_smoother:
  ros__parameters:
    max_velocity: [1.0, 0.0, 0.35]
    min_velocity: [-0.5, 0.0, -0.35]
    max_accel: [0.4, 0.0, 0.5]
    max_decel: [-0.9, 0.0, -0.5]
    scale_velocities: true

collision_monitor:
  ros__parameters:
    base_frame_id: base_link
    odom_frame_id: odom
    cmd_vel_in_topic: cmd_vel_smoothed
    cmd_vel_out_topic: cmd_vel
    polygons: [ahead]
    ahead:
      type: polygon
      action_type: approach
      footprint_topic: /local_costmap/published_footprint
      time_before_collision: 1.5
    observation_sources: [scan]
    scan:
      type: scan
      topic: /scan

# Nav2's launch file starts this too, and it will not come up without a dock.
docking_server:
  ros__parameters:
    dock_plugins: [dock]
    dock:
      plugin: opennav_docking::SimpleChargingDock
