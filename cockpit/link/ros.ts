// Made from the messages in src/recording/ros: HADLEY_UPDATE_DOCS=1 build/tests/ros_test

export interface Messages {
  "builtin_interfaces/Time": {
    sec: number;
    nanosec: number;
  };
  "geometry_msgs/Point": {
    x: number;
    y: number;
    z: number;
  };
  "geometry_msgs/Pose": {
    position: Messages["geometry_msgs/Point"];
    orientation: Messages["geometry_msgs/Quaternion"];
  };
  "geometry_msgs/PoseWithCovariance": {
    pose: Messages["geometry_msgs/Pose"];
    covariance: Float64Array;
  };
  "geometry_msgs/Quaternion": {
    x: number;
    y: number;
    z: number;
    w: number;
  };
  "geometry_msgs/Transform": {
    translation: Messages["geometry_msgs/Vector3"];
    rotation: Messages["geometry_msgs/Quaternion"];
  };
  "geometry_msgs/TransformStamped": {
    header: Messages["std_msgs/Header"];
    child_frame_id: string;
    transform: Messages["geometry_msgs/Transform"];
  };
  "geometry_msgs/Twist": {
    linear: Messages["geometry_msgs/Vector3"];
    angular: Messages["geometry_msgs/Vector3"];
  };
  "geometry_msgs/TwistWithCovariance": {
    twist: Messages["geometry_msgs/Twist"];
    covariance: Float64Array;
  };
  "geometry_msgs/Vector3": {
    x: number;
    y: number;
    z: number;
  };
  "geometry_msgs/Wrench": {
    force: Messages["geometry_msgs/Vector3"];
    torque: Messages["geometry_msgs/Vector3"];
  };
  "geometry_msgs/WrenchStamped": {
    header: Messages["std_msgs/Header"];
    wrench: Messages["geometry_msgs/Wrench"];
  };
  "hadley_msgs/Articulation": {
    header: Messages["std_msgs/Header"];
    pose: string;
    yaw_rad: Float64Array;
    yaw_reference_rad: Float64Array;
    inching: boolean;
    traction_n: Float64Array;
    resistance_n: Float64Array;
    imbalance: number;
    weak_side: number;
    bogging: boolean;
    coupling: boolean;
    coupled_to: Int32Array;
    hitch_pull_n: Float64Array;
  };
  "hadley_msgs/Capture": {
    header: Messages["std_msgs/Header"];
    tick: bigint;
    phase: string;
    outcome: string;
    alarm: string;
    limp: boolean;
    in_envelope: boolean;
    closed: number;
    pulled: number;
    base: Messages["geometry_msgs/Pose"];
    tip: Messages["geometry_msgs/Pose"];
    fixture: Messages["geometry_msgs/Pose"];
    wrench: Messages["geometry_msgs/Wrench"];
    peak_force_n: number;
    housing_load_n: number;
    surplus_j: number;
    joints_m: Float32Array;
    wires_m: Float32Array;
    tension_n: Float32Array;
  };
  "hadley_msgs/Clock": {
    header: Messages["std_msgs/Header"];
    tick: bigint;
    state_hash: bigint;
    longest_tick_us: number;
    overruns: bigint;
  };
  "hadley_msgs/Command": {
    header: Messages["std_msgs/Header"];
    tick: bigint;
    name: string;
    source: string;
    vehicle: number;
    values: Float64Array;
  };
  "hadley_msgs/Conditions": {
    header: Messages["std_msgs/Header"];
    sun_set: boolean;
    sun_elevation_rad: number;
    sun_azimuth_rad: number;
    visibility_m: number;
  };
  "hadley_msgs/Console": {
    header: Messages["std_msgs/Header"];
    power: string;
    cruise_m_s: number;
    headlights: boolean;
    lidar: boolean;
    cueing_gain: number;
    delay_s: number;
  };
  "hadley_msgs/Event": {
    header: Messages["std_msgs/Header"];
    name: string;
    source: string;
    vehicle: number;
    text: string;
  };
  "hadley_msgs/EventLog": {
    events: Messages["hadley_msgs/Event"][];
  };
  "hadley_msgs/Faults": {
    header: Messages["std_msgs/Header"];
    failed_motors: Uint8Array;
    locked_wheels: Uint8Array;
    sensors: string[];
  };
  "hadley_msgs/Goal": {
    header: Messages["std_msgs/Header"];
    given: boolean;
    place_m: Float64Array;
    waypoint: number;
    homing: boolean;
  };
  "hadley_msgs/HazardMap": {
    header: Messages["std_msgs/Header"];
    origin_m: Float64Array;
    cell_m: number;
    columns: number;
    rows: number;
    datum_m: number;
    height_m: Float32Array;
    slope_class: Int8Array;
    hazard: Uint8Array;
  };
  "hadley_msgs/Heights": {
    base_m: number;
    above_m: Float32Array;
    validity: Uint8Array;
  };
  "hadley_msgs/Motion": {
    header: Messages["std_msgs/Header"];
    offset_m: Float64Array;
    roll_pitch_yaw_rad: Float64Array;
    legs_m: Float64Array;
    leg_use: number;
    limited: boolean;
    at_rest: boolean;
  };
  "hadley_msgs/Reading": {
    header: Messages["std_msgs/Header"];
    tick: bigint;
    fixture: Messages["geometry_msgs/Pose"];
    wrench: Messages["geometry_msgs/Wrench"];
    alarm: string;
  };
  "hadley_msgs/Rig": {
    header: Messages["std_msgs/Header"];
    mode: string;
    device: string;
    device_fault: string;
    sled_m: Float64Array;
    head_offset_m: Float64Array;
    head_roll_pitch_yaw_rad: Float64Array;
  };
  "hadley_msgs/Rock": {
    centre_m: Float64Array;
    half_size_m: Float64Array;
    yaw_rad: number;
    shape: number;
  };
  "hadley_msgs/RockShape": {
    vertices: Float64Array;
    faces: Uint32Array;
  };
  "hadley_msgs/RockShapes": {
    shapes: Messages["hadley_msgs/RockShape"][];
  };
  "hadley_msgs/Rocks": {
    rocks: Messages["hadley_msgs/Rock"][];
  };
  "hadley_msgs/Route": {
    header: Messages["std_msgs/Header"];
    x_m: Float64Array;
    y_m: Float64Array;
    goal_m: Float64Array;
    reaches_goal: boolean;
    reason: string;
  };
  "hadley_msgs/Ruts": {
    cell_m: number;
    version: number;
    afresh: boolean;
    slots: Int32Array;
    columns: Int32Array;
    rows: Int32Array;
    depths_10um: Uint16Array;
  };
  "hadley_msgs/SafeReturn": {
    header: Messages["std_msgs/Header"];
    x_m: Float64Array;
    y_m: Float64Array;
    length_m: number;
    energy_wh: number;
    battery_wh: number;
    warning: boolean;
    reason: string;
  };
  "hadley_msgs/Shadows": {
    top_m: Float32Array;
    spread_m: Float32Array;
  };
  "hadley_msgs/Steering": {
    header: Messages["std_msgs/Header"];
    wheel_angle_rad: number;
    torque_n_m: number;
  };
  "hadley_msgs/TickTimes": {
    header: Messages["std_msgs/Header"];
    from_us: Float64Array;
    to_us: Float64Array;
    count: BigUint64Array;
  };
  "hadley_msgs/Timeline": {
    header: Messages["std_msgs/Header"];
    state: string;
    end_s: number;
    jumps: number;
    ends_live: boolean;
  };
  "hadley_msgs/Track": {
    end_s: number;
    time_s: Float64Array;
    x_m: Float32Array;
    y_m: Float32Array;
    roll_rad: Float32Array;
    pitch_rad: Float32Array;
    yaw_rad: Float32Array;
    speed_m_s: Float32Array;
    demanded_speed_m_s: Float32Array;
    most_slip: Float32Array;
    least_slip: Float32Array;
    battery_share: Float32Array;
    leg_use: Float32Array;
  };
  "hadley_msgs/Vehicle": {
    header: Messages["std_msgs/Header"];
    mode: string;
    outcome: string;
    airborne: boolean;
    chassis_contact: boolean;
    levelling: boolean;
    levelling_gain: number;
    demanded_speed_m_s: number;
    demanded_steer: number;
    power_w: number;
    battery_share: number;
    distance_m: number;
    energy_wh: number;
    wheel_slip: Float32Array;
    wheel_sinkage_m: Float32Array;
    wheel_load_n: Float32Array;
    wheel_torque_n_m: Float32Array;
    steering: string;
    solar_w: number;
    sunlight: number;
    link_lost: boolean;
    wait_s: number;
    driving_wh: number;
    idling_wh: number;
    heating_wh: number;
    lamps_wh: number;
    stations_wh: number;
    solar_wh: number;
  };
  "nav_msgs/Odometry": {
    header: Messages["std_msgs/Header"];
    child_frame_id: string;
    pose: Messages["geometry_msgs/PoseWithCovariance"];
    twist: Messages["geometry_msgs/TwistWithCovariance"];
  };
  "rosgraph_msgs/Clock": {
    clock: Messages["builtin_interfaces/Time"];
  };
  "sensor_msgs/CameraInfo": {
    header: Messages["std_msgs/Header"];
    height: number;
    width: number;
    distortion_model: string;
    d: Float64Array;
    k: Float64Array;
    r: Float64Array;
    p: Float64Array;
    binning_x: number;
    binning_y: number;
    roi: Messages["sensor_msgs/RegionOfInterest"];
  };
  "sensor_msgs/Image": {
    header: Messages["std_msgs/Header"];
    height: number;
    width: number;
    encoding: string;
    is_bigendian: number;
    step: number;
    data: Uint8Array;
  };
  "sensor_msgs/Imu": {
    header: Messages["std_msgs/Header"];
    orientation: Messages["geometry_msgs/Quaternion"];
    orientation_covariance: Float64Array;
    angular_velocity: Messages["geometry_msgs/Vector3"];
    angular_velocity_covariance: Float64Array;
    linear_acceleration: Messages["geometry_msgs/Vector3"];
    linear_acceleration_covariance: Float64Array;
  };
  "sensor_msgs/JointState": {
    header: Messages["std_msgs/Header"];
    name: string[];
    position: Float64Array;
    velocity: Float64Array;
    effort: Float64Array;
  };
  "sensor_msgs/LaserScan": {
    header: Messages["std_msgs/Header"];
    angle_min: number;
    angle_max: number;
    angle_increment: number;
    time_increment: number;
    scan_time: number;
    range_min: number;
    range_max: number;
    ranges: Float32Array;
    intensities: Float32Array;
  };
  "sensor_msgs/PointCloud2": {
    header: Messages["std_msgs/Header"];
    height: number;
    width: number;
    fields: Messages["sensor_msgs/PointField"][];
    is_bigendian: boolean;
    point_step: number;
    row_step: number;
    data: Uint8Array;
    is_dense: boolean;
  };
  "sensor_msgs/PointField": {
    name: string;
    offset: number;
    datatype: number;
    count: number;
  };
  "sensor_msgs/RegionOfInterest": {
    x_offset: number;
    y_offset: number;
    height: number;
    width: number;
    do_rectify: boolean;
  };
  "std_msgs/Header": {
    stamp: Messages["builtin_interfaces/Time"];
    frame_id: string;
  };
  "std_msgs/String": {
    data: string;
  };
  "tf2_msgs/TFMessage": {
    transforms: Messages["geometry_msgs/TransformStamped"][];
  };
}

export interface RosTopics {
  "/clock": Messages["rosgraph_msgs/Clock"];
  "/cmd_vel": Messages["geometry_msgs/Twist"];
  "/ground_truth": Messages["nav_msgs/Odometry"];
  "/hadley/articulation": Messages["hadley_msgs/Articulation"];
  "/hadley/capture": Messages["hadley_msgs/Capture"];
  "/hadley/clock": Messages["hadley_msgs/Clock"];
  "/hadley/command": Messages["hadley_msgs/Command"];
  "/hadley/conditions": Messages["hadley_msgs/Conditions"];
  "/hadley/console": Messages["hadley_msgs/Console"];
  "/hadley/event": Messages["hadley_msgs/Event"];
  "/hadley/event_log": Messages["hadley_msgs/EventLog"];
  "/hadley/faults": Messages["hadley_msgs/Faults"];
  "/hadley/goal": Messages["hadley_msgs/Goal"];
  "/hadley/hazards": Messages["hadley_msgs/HazardMap"];
  "/hadley/motion": Messages["hadley_msgs/Motion"];
  "/hadley/reading": Messages["hadley_msgs/Reading"];
  "/hadley/rig": Messages["hadley_msgs/Rig"];
  "/hadley/route": Messages["hadley_msgs/Route"];
  "/hadley/safe_return": Messages["hadley_msgs/SafeReturn"];
  "/hadley/scene": Messages["std_msgs/String"];
  "/hadley/steering": Messages["hadley_msgs/Steering"];
  "/hadley/summary": Messages["std_msgs/String"];
  "/hadley/tick_times": Messages["hadley_msgs/TickTimes"];
  "/hadley/timeline": Messages["hadley_msgs/Timeline"];
  "/hadley/vehicle": Messages["hadley_msgs/Vehicle"];
  "/imu": Messages["sensor_msgs/Imu"];
  "/imu/data_raw": Messages["sensor_msgs/Imu"];
  "/joint_states": Messages["sensor_msgs/JointState"];
  "/odom": Messages["nav_msgs/Odometry"];
  "/points": Messages["sensor_msgs/PointCloud2"];
  "/robot_description": Messages["std_msgs/String"];
  "/scan": Messages["sensor_msgs/LaserScan"];
  "/stereo/camera_info": Messages["sensor_msgs/CameraInfo"];
  "/stereo/depth": Messages["sensor_msgs/Image"];
  "/stereo/labels": Messages["sensor_msgs/Image"];
  "/stereo/left/camera_info": Messages["sensor_msgs/CameraInfo"];
  "/stereo/left/image_rect": Messages["sensor_msgs/Image"];
  "/stereo/right/camera_info": Messages["sensor_msgs/CameraInfo"];
  "/stereo/right/image_rect": Messages["sensor_msgs/Image"];
  "/tf": Messages["tf2_msgs/TFMessage"];
  "/tf_static": Messages["tf2_msgs/TFMessage"];
  "/wheel/odom": Messages["nav_msgs/Odometry"];
  "/wrench": Messages["geometry_msgs/WrenchStamped"];
}
