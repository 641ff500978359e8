"""The live link. A time is Hadley's CPU time: from its start in a run, and for the call alone with a service."""
import array
import contextlib
import json
import struct
import time
import urllib.request
import wave
from typing import Any, Callable, Iterator

import inputs
import websocket
from program import Jobs, Keys, Server, drive, new_name, sets

MESSAGE, REQUEST, RESPONSE = 1, 2, 3
COMMANDS, TWISTS = 1, 2
PATIENCE_S = 120


class Client:
    def __init__(self, server: Server, query: str = "") -> None:
        self.server = server
        self.socket = websocket.create_connection(f"ws://{server.address}/{query}", PATIENCE_S, suppress_origin=True,
                                                  subprotocols=["foxglove.sdk.v1"], skip_utf8_validation=True)
        self.ids: dict[str, int] = {}
        offers: dict[str, Any] = {}
        while "services" not in offers:
            offers |= json.loads(self.socket.recv())
        for offer in offers.get("channels", []) + offers["services"]:
            self.ids[offer.get("topic") or offer["name"]] = offer["id"]
        if not query:
            channels = [{"id": number, "topic": topic, "encoding": "json", "schemaName": ""}
                        for number, topic in ((COMMANDS, "/hadley/command"), (TWISTS, "/cmd_vel"))]
            self.socket.send(json.dumps({"op": "advertise", "channels": channels}))

    def subscribe(self, *topics: str) -> None:
        wanted = [{"id": self.ids[topic], "channelId": self.ids[topic]} for topic in topics]
        self.socket.send(json.dumps({"op": "subscribe", "subscriptions": wanted}))

    def publish(self, channel: int, **fields: object) -> None:
        self.socket.send_binary(struct.pack("<BI", MESSAGE, channel) + json.dumps(fields).encode())

    def receive(self, opcode: int, name: str, wanted: Callable[[bytes], bool] = bool) -> bytes:
        """The next packet of that topic or service that is wanted."""
        header = struct.pack("<BI", opcode, self.ids[name])
        while packet := self.socket.recv():
            if isinstance(packet, bytes) and packet.startswith(header) and wanted(packet):
                return packet
            if isinstance(packet, str) and "serviceCallFailure" in packet:
                break
        raise RuntimeError(packet or "the link has closed")

    def wait_for_pose(self, time_s: float) -> None:
        self.receive(MESSAGE, "/odom", lambda packet: int.from_bytes(packet[5:13], "little") > 1e9 * time_s - 1e6)

    def call(self, service: str, **request: object) -> bytes:
        name = "/hadley/" + service
        self.socket.send_binary(struct.pack("<BIII", REQUEST, self.ids[name], 1, 4) + b"json" +
                                json.dumps(request).encode())
        packet = self.receive(RESPONSE, name)
        return packet[13 + struct.unpack_from("<I", packet, 9)[0]:]

    def call_s(self, service: str, **request: object) -> float:
        return self.server.cost_s(lambda: self.call(service, **request))


@contextlib.contextmanager
def lockstep(scenario: str, keys: Keys) -> Iterator[Client]:
    with Server("run", scenario, "--port", 0, *sets(inputs.LOCKSTEP | keys)) as server:
        client = Client(server)
        client.subscribe("/odom")
        client.wait_for_pose(0)
        yield client


@contextlib.contextmanager
def home(*words: object, out: str = "") -> Iterator[Client]:
    with drive("--home", *words, out=out) as server:
        yield Client(server)


def drive_s(steps: int, sensor: str = "", *topics: str, watchers: int = 0, vehicles: int = 1) -> float:
    with lockstep(inputs.with_vehicles(vehicles), inputs.SENSOR_KEYS[sensor]) as driver:
        driver.subscribe(*topics)
        clients = [driver, *(Client(driver.server, "?watch") for _ in range(watchers))]
        for watcher in clients[1:]:
            watcher.subscribe("/odom", "/tf", "/hadley/vehicle")
        for step in range(1, steps + 1):
            driver.publish(TWISTS, **inputs.TWIST)
            for client in clients:
                client.wait_for_pose(step * inputs.STEP_S)
            # A client may send 2000 messages a second.
            time.sleep(0.0005)
        return driver.server.cpu_s()


def commands_s(count: int) -> float:
    with lockstep(inputs.circuit(), {}) as client:
        client.subscribe("/hadley/event_log")
        before_s = client.server.cpu_s()
        for _ in range(count):
            client.publish(COMMANDS, name="mark", text="Here")
            time.sleep(0.0005)
        client.publish(TWISTS, **inputs.TWIST)
        client.wait_for_pose(inputs.STEP_S)
        return client.server.cpu_s() - before_s


def terrain_s(service: str, **request: object) -> float:
    with drive(inputs.plain(), *sets({"driver.kind": "human"})) as server:
        client = Client(server)
        client.publish(COMMANDS, name="pause")
        client.call("terrain/rock_shapes")
        return client.call_s(f"terrain/{service}", x_m=100, y_m=100, **request)


def grid(nodes: int) -> Keys:
    return dict.fromkeys(("columns", "rows"), inputs.side_of(nodes))


def take_over_s(duration_s: int) -> float:
    """At the recording's end, to which Hadley must first simulate."""
    with drive(inputs.recording(duration_s) + "/run.mcap") as server:
        client = Client(server)
        client.subscribe("/hadley/timeline")
        client.publish(COMMANDS, name="seek", time_s=duration_s - 0.5)
        client.publish(COMMANDS, name="take_over")
        client.receive(MESSAGE, "/hadley/timeline", lambda packet: b"live\0" in packet or b"paused\0" in packet)
        return server.cpu_s()


def debrief_s(duration_s: int) -> float:
    with home(out=inputs.class_of(1, duration_s)) as client:
        return client.call_s("debrief", drive=json.loads(client.call("drives"))["drives"][0]["id"])


def class_s(drives: int) -> float:
    with drive("--home", out=inputs.class_of(drives)) as server:
        return server.cost_s(lambda: urllib.request.urlopen(f"http://{server.address}/reports/class.html").read())


def home_call_s(service: str, *words: object, out: str = "", **request: object) -> float:
    with home(*words, out=out) as client:
        return client.call_s(service, **request)


def editor_s(rocks: int) -> float:
    """Opens a lesson, and saves it."""
    scenario = inputs.with_features(rocks)
    with home() as client:
        before_s = client.server.cpu_s()
        draft = json.loads(client.call("editor/open", scenario=scenario))["draft"]
        client.call("editor/save", choice={"scenario": scenario}, draft=draft, folder=new_name(), name="lesson")
        return client.server.cpu_s() - before_s


def voice_s(_: int) -> float:
    with wave.open(inputs.speech()) as sound:
        samples, piece = array.array("h", sound.readframes(sound.getnframes())).tolist(), 8000
    with drive(inputs.circuit()) as server:
        client = Client(server)
        client.publish(COMMANDS, name="pause")
        return client.call_s("voice/hear", rate_hz=16_000, samples=[]) + sum(
            client.call_s("voice/hear", samples=samples[first:first + piece], last=first + piece >= len(samples))
            for first in range(0, len(samples), piece))


JOBS: Jobs = {
    "drive": lambda n: drive_s(10 * n),
    "vehicles": lambda n: drive_s(100 if n else 0, vehicles=n),
    "lidar": lambda n: drive_s(n, "lidar", "/points"),
    "stereo": lambda n: drive_s(n, "stereo", "/stereo/left/image_rect", "/stereo/right/image_rect"),
    "clients": lambda n: drive_s(50, watchers=n),
    "commands": commands_s,
    "heights": lambda n: terrain_s("heights", cell_m=0.25, **grid(n)),
    "rock_list": lambda n: terrain_s("rocks", min_diameter_m=0.4, side_m=inputs.side_of(n)),
    "shadows": lambda n: terrain_s("shadows", cell_m=4, heading_rad=1, elevation_rad=0.05, from_m=100, **grid(n)),
    "urdf": lambda n: home_call_s("rover", scenario="flat", rover=inputs.rover(".urdf", n)),
    "voice": voice_s,
    "replay": take_over_s,
    "debrief": debrief_s,
    "class": class_s,
    "past_drives": lambda n: home_call_s("drives", out=inputs.class_of(n, 1)),
    "lessons": lambda n: home_call_s("catalogue", "--lessons", inputs.lessons(n)),
    "editor": editor_s,
}
