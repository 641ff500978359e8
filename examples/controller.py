"""A controller of your own, on the live link. It needs websocket-client (Debian's python3-websocket).

    hadley run flat --set driver.kind=external --set 'driver.goal_m=[12,6]'
    python3 examples/controller.py ws://127.0.0.1:8765/ 12 6    # in a second terminal
"""
import json
import math
import struct
import sys

import websocket

MESSAGE = 1
CHANNEL = 1
CDR_HEADER = b"\0\1\0\0"


def pose_of(odometry: bytes) -> tuple[float, float, float]:
    """x, y and yaw from a nav_msgs/Odometry in CDR, where each number is aligned to its size."""
    body, offset = odometry[len(CDR_HEADER):], 8
    for _frame_name in range(2):
        offset += -offset % 4
        offset += 4 + struct.unpack_from("<I", body, offset)[0]
    x, y, _z, qx, qy, qz, qw = struct.unpack_from("<7d", body, offset + -offset % 8)
    return x, y, math.atan2(2 * (qw * qz + qx * qy), 1 - 2 * (qy * qy + qz * qz))


def drive(url: str, goal_x_m: float, goal_y_m: float) -> None:
    link = websocket.create_connection(url, subprotocols=["foxglove.sdk.v1"], suppress_origin=True)
    channel = {"id": CHANNEL, "topic": "/cmd_vel", "encoding": "cdr", "schemaName": "geometry_msgs/msg/Twist"}
    link.send(json.dumps({"op": "advertise", "channels": [channel]}))
    # The link closes when the run ends.
    while packet := link.recv():
        if isinstance(packet, str):
            operation = json.loads(packet)
            if operation["op"] == "advertise":
                odometry = next(offer["id"] for offer in operation["channels"] if offer["topic"] == "/odom")
                link.send(json.dumps({"op": "subscribe", "subscriptions": [{"id": 1, "channelId": odometry}]}))
            continue
        # One command for each pose, which in lockstep is one step.
        x_m, y_m, yaw_rad = pose_of(packet[13:])
        error_rad = math.remainder(math.atan2(goal_y_m - y_m, goal_x_m - x_m) - yaw_rad, math.tau)
        twist = struct.pack("<6d", 1.5, 0, 0, 0, 0, 0.8 * error_rad)
        link.send_binary(struct.pack("<BI", MESSAGE, CHANNEL) + CDR_HEADER + twist)


if __name__ == "__main__":
    drive(sys.argv[1], float(sys.argv[2]), float(sys.argv[3]))
