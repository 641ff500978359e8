"""The ROS 2 node in lockstep, with the tests' client on loopback. A time is Hadley's CPU time, after discovery."""
import functools
import os
import sys
from typing import Any

import inputs
from program import ROOT, ROW, Jobs, Server, sets

sys.path.append(str(ROOT / "tests/cli"))
DOMAIN = 70 + os.getpid() % 30
SENSOR_TOPICS = {"lidar": {"/points": "PointCloud2"},
                 "stereo": {"/stereo/left/image_rect": "Image", "/stereo/right/image_rect": "Image"}}


class Node:
    def __init__(self, sensor: str) -> None:
        import ros_client

        os.environ["ROS_DOMAIN_ID"] = str(DOMAIN)
        keys = inputs.LOCKSTEP | {"lidar.enabled": False, "stereo.enabled": False} | inputs.SENSOR_KEYS[sensor]
        self.server = ROW.enter_context(Server("run", inputs.circuit(), "--ros", *sets(keys), up=f"domain {DOMAIN}"))
        self.client = ros_client.Client(DOMAIN)
        ROW.callback(self.client.close)
        self.heard: list[list[Any]] = [self.client.subscribe("/odom", "nav_msgs/msg/Odometry")]
        for topic, kind in SENSOR_TOPICS.get(sensor, {}).items():
            self.heard.append(self.client.subscribe(topic, f"sensor_msgs/msg/{kind}"))
        self.twist = self.client.advertise("/cmd_vel", "geometry_msgs/msg/Twist")
        self.client.wait(lambda: all(self.heard))
        self.steps = 0

    def step(self) -> None:
        for messages in self.heard:
            messages.clear()
        self.steps += 1
        self.twist(**inputs.TWIST)
        self.client.wait(lambda: all(self.heard) and self.time_s() > (self.steps - 0.01) * inputs.STEP_S)

    def time_s(self) -> float:
        stamp = self.heard[0][-1]["header"]["stamp"]
        return float(stamp["sec"] + 1e-9 * stamp["nanosec"])


@functools.cache
def node_with(sensor: str) -> Node:
    """One serves a whole row, since discovery takes seconds."""
    ROW.callback(node_with.cache_clear)
    return Node(sensor)


def drive_s(steps: int, sensor: str = "") -> float:
    node = node_with(sensor)
    return sum(node.server.cost_s(node.step) for _ in range(steps))


def state_s(times: int) -> float:
    node = node_with("")
    ask = functools.partial(node.client.call, "get_entity_state", entity="rover")
    ask()
    replies = node.client.messages["rr/get_entity_stateReply"]
    return node.server.cost_s(lambda: [(ask(), replies.clear()) for _ in range(times)])


JOBS: Jobs = {
    "drive": lambda n: drive_s(10 * n),
    "lidar": lambda n: drive_s(n, "lidar"),
    "stereo": lambda n: drive_s(n, "stereo"),
    "state": state_s,
}
