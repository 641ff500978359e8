"""Checks a stream of ROS 2 messages against REP 103, 105, 117 and 118, from a bag or from a live node.

A message is nested dicts with ROS's field names. Arrays may be lists, bytes or NumPy's.
"""
import bisect
import math
import xml.etree.ElementTree as ElementTree
from collections import defaultdict

import numpy as np

# The axes of an optical frame, in one that has x ahead and z up.
OPTICAL = np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])
FASTEST_M_S, FASTEST_RAD_S = 30, 10


def require(condition, problem):
    if not condition:
        raise AssertionError(problem)


def time_of(message):
    stamp = message["header"]["stamp"]
    return round(stamp["sec"] + stamp["nanosec"] / 1e9, 9)


def vector(xyz):
    return np.array([xyz[axis] for axis in "xyz"])


def turn(axis, angle):
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


def pose(position, rotation):
    return np.block([[rotation, np.reshape(position, (3, 1))], [np.zeros(3), 1]])


def pose_of(position, quaternion):
    w, cross = quaternion["w"], np.cross(np.eye(3), vector(quaternion))
    require(abs(w * w + vector(quaternion) @ vector(quaternion) - 1) < 1e-6, f"{quaternion} is not a unit quaternion")
    require(np.isfinite(vector(position)).all(), f"{position} is not finite")
    return pose(vector(position), np.eye(3) + 2 * w * cross + 2 * cross @ cross)


def moved(transform, points):
    return points @ transform[:3, :3].T + transform[:3, 3]


class Tree:
    """As tf2 keeps it, from /tf and /tf_static alone."""

    def __init__(self, topics):
        self.parents, self.fixed, self.moving = {}, {}, defaultdict(dict)
        # A listener that joins late gets only the last message of a latched topic.
        for topic, messages in ("/tf_static", topics["/tf_static"][-1:]), ("/tf", topics["/tf"]):
            for link in (link for message in messages for link in message["transforms"]):
                self.add(link, topic == "/tf_static")
        self.times = {child: sorted(poses) for child, poses in self.moving.items()}

    def add(self, link, fixed):
        parent, child = link["header"]["frame_id"], link["child_frame_id"]
        require(all(name and name[0] != "/" for name in (parent, child)), f"tf2 refuses '{parent}' to '{child}'")
        require(self.parents.setdefault(child, parent) == parent, f"{child} has two parents")
        require(child not in (self.moving if fixed else self.fixed), f"{child} is both static and moving")
        transform = pose_of(link["transform"]["translation"], link["transform"]["rotation"])
        before = self.fixed.setdefault(child, transform) if fixed else \
            self.moving[child].setdefault(time_of(link), transform)
        require(np.allclose(before, transform), f"{child} is in two places at once")

    def chain(self, frame):
        """From the frame up to its root."""
        frames = [frame]
        while frames[-1] in self.parents:
            require(self.parents[frames[-1]] not in frames, f"{frame} is in a loop")
            frames.append(self.parents[frames[-1]])
        return frames

    def covers(self, frame, time_s):
        """Whether a lookup needs no extrapolation."""
        return all(self.times[each][0] <= time_s <= self.times[each][-1]
                   for each in self.chain(frame) if each in self.times)

    def in_parent(self, frame, time_s):
        if frame in self.fixed:
            return self.fixed[frame]
        poses, times = self.moving[frame], self.times[frame]
        if time_s in poses:
            return poses[time_s]
        require(times[0] < time_s < times[-1], f"{frame} is not known at {time_s} s")
        before, after = times[bisect.bisect(times, time_s) - 1:][:2]
        return poses[before] + (time_s - before) / (after - before) * (poses[after] - poses[before])

    def lookup(self, target, source, time_s):
        """The 4 x 4 matrix that takes points from the source to the target."""
        chains = self.chain(target), self.chain(source)
        require(chains[0][-1] == chains[1][-1], f"{target} and {source} are not connected")
        shared, poses = set(chains[0]) & set(chains[1]), [np.eye(4), np.eye(4)]
        for side, chain in enumerate(chains):
            for frame in (frame for frame in chain if frame not in shared):
                poses[side] = self.in_parent(frame, time_s) @ poses[side]
        return np.linalg.inv(poses[0]) @ poses[1]


def points_of(message):
    """Of a PointCloud2 or a LaserScan, in its own frame: one row for each return."""
    if "ranges" in message:
        ranges = np.array(message["ranges"], float)
        angles = message["angle_min"] + message["angle_increment"] * np.arange(len(ranges))
        ranges, angles = ranges[np.isfinite(ranges)], angles[np.isfinite(ranges)]
        return np.column_stack([ranges * np.cos(angles), ranges * np.sin(angles), 0 * ranges])
    offsets = {field["name"]: field["offset"] for field in message["fields"]}
    layout = np.dtype({"names": list("xyz"), "formats": ["<f4"] * 3, "offsets": [offsets[axis] for axis in "xyz"],
                       "itemsize": message["point_step"]})
    cloud = np.frombuffer(bytes(message["data"]), layout)
    return np.column_stack([cloud[axis] for axis in "xyz"]).astype(float)


def depth_points_of(image, info):
    """Of a depth image, in its optical frame."""
    depth = np.frombuffer(bytes(image["data"]), "<f4").reshape(image["height"], image["width"])
    rows, columns = np.nonzero(np.isfinite(depth))
    pixels = np.column_stack([columns, rows, np.ones(len(rows))])
    return pixels @ np.linalg.inv(np.reshape(info["k"], (3, 3))).T * depth[rows, columns, None]


def placed(tree, message, frame, points=None):
    """A scan's points in that frame."""
    transform = tree.lookup(frame, message["header"]["frame_id"], time_of(message))
    return moved(transform, points_of(message) if points is None else points)


def check_covariance(values, what):
    matrix = np.reshape(values, (math.isqrt(len(values)),) * 2)
    require(np.allclose(matrix, matrix.T) and np.linalg.eigvalsh(matrix).min() > 0, f"{what} has no usable covariance")


def check_vehicle(tree, topics, prefix):
    base = prefix + "base_link"
    chain = tree.chain(base)
    odom = next((frame for frame in chain if frame in ("odom", prefix + "odom")), None)
    require(odom and chain[chain.index(odom) + 1:] in ([], ["map"]), f"{chain} is not base_link, odom and map")
    body = chain[chain.index(odom) - 1]
    require(all(frame in tree.fixed for frame in chain[:chain.index(body)]), f"{base} moves on its vehicle")
    times = [time_s for time_s in tree.times[body] if tree.covers(base, time_s)]
    require(np.allclose(tree.lookup(body, base, times[0])[:3, :3], np.eye(3), atol=1e-3), f"{base} is turned")
    for before, after in zip(times, times[1:]):
        step = np.linalg.inv(tree.moving[body][before]) @ tree.moving[body][after]
        require(np.linalg.norm(step[:3, 3]) < FASTEST_M_S * (after - before) and
                np.linalg.norm(step[:3, :3] - np.eye(3)) < FASTEST_RAD_S * (after - before), f"{odom} jumps at {after}")
    require(tree.moving[body][times[0]][2, 2] > 0.7, f"{base} does not have z up")
    for odometry in topics[f"/{prefix}odom"]:
        if tree.covers(body, time_of(odometry)):
            stated = pose_of(*(odometry["pose"]["pose"][part] for part in ("position", "orientation")))
            found = tree.lookup(odometry["header"]["frame_id"], odometry["child_frame_id"], time_of(odometry))
            require(np.allclose(found, stated, atol=1e-6), f"/{prefix}odom disagrees with /tf")


def check_description(tree, topics, prefix):
    """That each link has a frame, where robot_state_publisher would put it."""
    robot = ElementTree.fromstring(topics[f"/{prefix}robot_description"][-1]["data"])
    links = [link.get("name") for link in robot.findall("link")]
    joints = robot.findall("joint")
    require(len(set(links)) == len(links) == len({joint.get("name") for joint in joints}) + 1, "the URDF is no tree")
    require(robot.find("link/visual") is not None, "the URDF has nothing to draw")
    state = [each for each in topics[f"/{prefix}joint_states"] if all(tree.covers(x, time_of(each)) for x in links)][-1]
    positions = dict(zip(state["name"], state["position"], strict=True))
    require(set(positions) == {joint.get("name") for joint in joints if joint.get("type") != "fixed"},
            "the joint states are not those of the URDF")
    for joint in joints:
        def numbers(element, name):
            return np.array(joint.find(element).get(name).split(), float)

        parent, child = (joint.find(end).get("link") for end in ("parent", "child"))
        require(tree.parents.get(child) == parent, f"{child} does not hang from {parent}")
        roll, pitch, yaw = (turn(axis, angle) for axis, angle in zip(np.eye(3), numbers("origin", "rpy")))
        wanted = pose(numbers("origin", "xyz"), yaw @ pitch @ roll)
        if joint.get("type") != "fixed":
            axis, position = numbers("axis", "xyz"), positions[joint.get("name")]
            slides = joint.get("type") == "prismatic"
            wanted = wanted @ (pose(position * axis, np.eye(3)) if slides else pose(0 * axis, turn(axis, position)))
        require(np.allclose(tree.in_parent(child, time_of(state)), wanted, atol=1e-6), f"{child} is off its joint")


def check_scan(topic, scans):
    for scan in scans:
        ranges = np.array(scan["ranges"], float)
        steps = (scan["angle_max"] - scan["angle_min"]) / scan["angle_increment"]
        require(len(ranges) == len(scans[0]["ranges"]) and abs(steps + 1 - len(ranges)) < 0.01,
                f"{topic} does not have the number of ranges that its angles give")
        ranges = ranges[np.isfinite(ranges)]
        require(((ranges >= scan["range_min"]) & (ranges <= scan["range_max"])).all(), f"{topic} is out of range")


def check_images(tree, topics, topic):
    infos = {time_of(info): info for info in topics[topic.rsplit("/", 1)[0] + "/camera_info"]}
    frame = topics[topic][0]["header"]["frame_id"]
    require(frame.endswith("_optical") and np.allclose(tree.fixed[frame][:3, :3], OPTICAL), f"{frame} is not optical")
    paired = [image for image in topics[topic] if time_of(image) in infos]
    require(paired, f"{topic} has no camera_info beside it")
    for image in paired:
        info = infos[time_of(image)]
        require(all(image[key] == info[key] for key in ("header", "width", "height")), f"{topic} is not as its info")
        require(len(image["data"]) == image["step"] * image["height"], f"{topic} has the wrong size")
        if image["encoding"] == "32FC1":
            require(not (np.frombuffer(bytes(image["data"]), "<f4") == 0).any(), f"{topic} has 0 for no depth")


def check(messages):
    """Takes pairs of a topic and a message. Raises an AssertionError, or returns the Tree."""
    topics = defaultdict(list)
    for topic, message in messages:
        topics[topic].append(message)
    tree = Tree(topics)
    prefixes = [topic[1:].removesuffix("robot_description") for topic in topics if topic.endswith("/robot_description")]
    require("" in prefixes, "there is no /robot_description")
    for prefix in prefixes:
        check_vehicle(tree, topics, prefix)
        check_description(tree, topics, prefix)
    roots = {tree.chain(frame)[-1] for frame in tree.parents}
    require(roots in ({"map"}, {prefix + "odom" for prefix in prefixes}), f"the tree has the roots {roots}")

    for topic, all_of_it in [each for each in topics.items() if each[1]]:
        first = all_of_it[0]
        frames = {each["header"]["frame_id"] for each in all_of_it if "header" in each} - {"", "map"}
        require(frames <= roots | set(tree.parents), f"{topic} is in {frames}, which /tf does not have")
        for message in first, all_of_it[-1]:
            for part in ("pose", "twist") if "child_frame_id" in message else ():
                check_covariance(message[part]["covariance"], topic)
            for key in (key for key in message if key.endswith("_covariance") and message[key][0] != -1):
                check_covariance(message[key], topic)
        if "ranges" in first:
            check_scan(topic, all_of_it)
        if "encoding" in first:
            check_images(tree, topics, topic)
    return tree
