"""A ROS 2 client on Cyclone DDS, which shares no code with Hadley's node. It keeps to loopback, with multicast off.

The standard definitions are those that the rosbags package carries. Cyclone's compiler makes types of them, and Cyclone
encodes and checks every sample. Messages are nested dicts.
"""
import ctypes
import ctypes.util
import functools
import itertools
import shutil
import subprocess
import tempfile
import time
import unittest
from collections import defaultdict
from pathlib import Path

import numpy as np

try:
    from rosbags.interfaces import Nodetype
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore
except ImportError as error:
    raise unittest.SkipTest("needs rosbags") from error
if not shutil.which("idlc") or not ctypes.util.find_library("ddsc"):
    raise unittest.SkipTest("needs Cyclone DDS and its idlc")

# No package here has simulation_interfaces. These are the fields of its first release.
SIMULATION_MESSAGES = {
    "Result": "uint8 result, string error_message",
    "SimulationState": "uint8 state",
    "SimulatorFeatures": "uint16[] features, string[] spawn_formats, string custom_info",
    "EntityState": "std_msgs/Header header, geometry_msgs/Pose pose, geometry_msgs/Twist twist, "
                   "geometry_msgs/Accel acceleration",
    "EntityCategory": "uint8 category",
    "EntityInfo": "EntityCategory category, string description, string[] tags",
    "Bounds": "uint8 type, geometry_msgs/Vector3[] points",
    "TagsFilter": "string[] tags, uint8 filter_mode",
    "EntityFilters": "string filter, EntityCategory[] categories, TagsFilter tags, Bounds bounds",
}
NOTHING = "uint8 structure_needs_at_least_one_member"
SERVICES = {
    "get_simulator_features": (NOTHING, "SimulatorFeatures features"),
    "get_simulation_state": (NOTHING, "SimulationState state, Result result"),
    "set_simulation_state": ("SimulationState state", "Result result"),
    "step_simulation": ("uint64 steps", "Result result"),
    "reset_simulation": ("uint8 scope", "Result result"),
    "get_entities": ("EntityFilters filters", "Result result, string[] entities"),
    "get_entities_states": ("EntityFilters filters", "Result result, string[] entities, EntityState[] states"),
    "get_entity_state": ("string entity", "Result result, EntityState state"),
    "set_entity_state": ("string entity, EntityState state", "Result result"),
    "get_entity_info": ("string entity", "Result result, EntityInfo info"),
    "get_entity_bounds": ("string entity", "Result result, Bounds bounds"),
}
# What rmw_cyclonedds puts before each request and response.
CALL_ID = "uint64 client, int64 call, "
STANDARD = ["geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped", "geometry_msgs/msg/PoseStamped",
            "nav_msgs/msg/Odometry", "rcl_interfaces/msg/Log", "rmw_dds_common/msg/ParticipantEntitiesInfo",
            "rosgraph_msgs/msg/Clock", "std_msgs/msg/String", "tf2_msgs/msg/TFMessage",
            *(f"sensor_msgs/msg/{name}" for name in
              ("CameraInfo", "Image", "Imu", "JointState", "LaserScan", "PointCloud2"))]
PRIMITIVES = {
    "bool": ("boolean", ctypes.c_bool), "string": ("string", ctypes.c_char_p), "char": ("uint8", ctypes.c_uint8),
    "float32": ("float", ctypes.c_float), "float64": ("double", ctypes.c_double),
    **{name: (name, getattr(ctypes, "c_" + name)) for sign in ("", "u") for bits in (8, 16, 32, 64)
       for name in [f"{sign}int{bits}"]},
}
CONFIG = """<General><Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces>
  <AllowMulticast>false</AllowMulticast></General>
  <Discovery><ParticipantIndex>auto</ParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers></Discovery>
  <Internal><Test><XmitLossiness>{lost_per_mille}</XmitLossiness></Test></Internal>"""
PUBLICATIONS, SUBSCRIPTIONS = 0x7fff0003, 0x7fff0004
PATIENCE_S = 120

dds = ctypes.CDLL(ctypes.util.find_library("ddsc"))
dds.dds_create_qos.restype = ctypes.c_void_p


class Sequence(ctypes.Structure):
    _fields_ = [("room", ctypes.c_uint32), ("count", ctypes.c_uint32), ("items", ctypes.c_void_p),
                ("owned", ctypes.c_bool)]


class Endpoint(ctypes.Structure):
    _fields_ = [("guid", ctypes.c_uint8 * 16), ("participant", ctypes.c_uint8 * 16), ("handle", ctypes.c_uint64),
                ("topic", ctypes.c_char_p), ("type", ctypes.c_char_p), ("qos", ctypes.c_void_p)]


class SampleInfo(ctypes.Structure):
    _fields_ = [("states", ctypes.c_uint32 * 3), ("valid", ctypes.c_bool), ("rest", ctypes.c_uint64 * 6)]


def service_type(service, part):
    return f"simulation_interfaces/msg/{service.title().replace('_', '')}_{part}"


def dds_name(name):
    package, _, own = name.split("/")
    return f"{package}::{'srv' if '_' in own else 'msg'}::dds_::{own}_"


def ros_type(dds_type):
    return dds_type.replace("::dds_::", "/").replace("::", "/")[:-1]


class Types:
    """Those of one ROS distribution, as Cyclone's descriptors and as C structs."""

    def __init__(self, distro):
        self.store = get_typestore(Stores[f"ROS2_{distro.upper()}"])
        own = {f"simulation_interfaces/msg/{name}": text for name, text in SIMULATION_MESSAGES.items()}
        own |= {service_type(service, part): CALL_ID + text for service, texts in SERVICES.items()
                for part, text in zip(("Request", "Response"), texts)}
        for name, text in own.items():
            self.store.register(get_types_from_msg(text.replace(", ", "\n"), name))
        self.idl = {}
        for name in [*STANDARD, *own]:
            self.idl_of((Nodetype.NAME, name))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "types.idl").write_text("".join(text + "\n" for text in self.idl.values()))
            subprocess.run(["idlc", "-x", "final", "types.idl"], cwd=folder, check=True)
            subprocess.run(["cc", "-shared", "-fPIC", "-o", "types.so", "types.c"], cwd=folder, check=True)
            self.library = ctypes.CDLL(f"{folder}/types.so")

    def fields(self, name):
        return self.store.fielddefs[name][1]

    def idl_of(self, kind):
        node, detail = kind
        if node == Nodetype.BASE:
            return PRIMITIVES[detail[0]][0]
        if node != Nodetype.NAME:
            return self.idl_of(detail[0]) if node == Nodetype.ARRAY else f"sequence<{self.idl_of(detail[0])} >"
        *modules, own = dds_name(detail).split("::")
        members = "".join(f"{self.idl_of(each)} _{field}{f'[{each[1][1]}]' if each[0] == Nodetype.ARRAY else ''};"
                          for field, each in self.fields(detail))
        self.idl[detail] = "".join(f"module {module} {{" for module in modules) + f"struct {own} {{{members}" + "};" * 4
        return "::" + dds_name(detail)

    def descriptor(self, name):
        return ctypes.byref(ctypes.c_char.in_dll(self.library, dds_name(name).replace("::", "_") + "_desc"))

    @functools.cache
    def c_type(self, kind):
        node, detail = kind
        if node == Nodetype.NAME:
            fields = [(field, self.c_type(each)) for field, each in self.fields(detail)]
            return type(detail, (ctypes.Structure,), {"_fields_": fields})
        if node == Nodetype.BASE:
            return PRIMITIVES[detail[0]][1]
        return self.c_type(detail[0]) * detail[1] if node == Nodetype.ARRAY else Sequence

    def to_python(self, kind, value):
        node, detail = kind
        if node == Nodetype.NAME:
            return {field: self.to_python(each, getattr(value, field)) for field, each in self.fields(detail)}
        if node == Nodetype.BASE:
            return value.decode() if detail[0] == "string" else value
        item = self.c_type(detail[0])
        if node == Nodetype.SEQUENCE:
            value = (item * value.count).from_address(value.items) if value.count else (item * 0)()
        if detail[0][0] == Nodetype.NAME or item is ctypes.c_char_p:
            return [self.to_python(detail[0], each) for each in value]
        return bytes(value) if item is ctypes.c_uint8 else np.frombuffer(bytes(value), item)

    def to_c(self, kind, value, kept):
        """Fields that are left out are zero. What the result points to goes into `kept`."""
        node, detail = kind
        if node == Nodetype.NAME:
            fields = dict(self.fields(detail))
            return self.c_type(kind)(**{field: self.to_c(fields[field], each, kept) for field, each in value.items()})
        if node == Nodetype.BASE:
            return value.encode() if detail[0] == "string" else value
        items = [self.to_c(detail[0], each, kept) for each in value]
        kept.append((self.c_type(detail[0]) * (detail[1] or len(items)))(*items))
        return kept[-1] if node == Nodetype.ARRAY else Sequence(len(value), len(value), ctypes.addressof(kept[-1]))


types_of = functools.cache(Types)


def checked(result):
    assert result >= 0, f"Cyclone DDS gave the error {result}"
    return result


def take(reader, convert):
    samples, infos = (ctypes.c_void_p * 64)(), (SampleInfo * 64)()
    taken = []
    while count := checked(dds.dds_take(reader, samples, infos, ctypes.c_size_t(64), 64)):
        taken += [convert(samples[i]) for i in range(count) if infos[i].valid]
        dds.dds_return_loan(reader, samples, count)
    return taken


def described(address):
    endpoint = Endpoint.from_address(address)
    qos, data, size = ctypes.c_void_p(endpoint.qos), ctypes.c_char_p(), ctypes.c_size_t()
    durability, reliability = ctypes.c_int(), ctypes.c_int()
    dds.dds_qget_userdata(qos, ctypes.byref(data), ctypes.byref(size))
    dds.dds_qget_durability(qos, ctypes.byref(durability))
    dds.dds_qget_reliability(qos, ctypes.byref(reliability), None)
    return {"guid": bytes(endpoint.guid), "topic": endpoint.topic.decode(), "type": ros_type(endpoint.type.decode()),
            "user_data": (data.value or b"").decode(), "latched": durability.value == 1,
            "reliable": reliability.value == 1}


class Client:
    def __init__(self, domain, distro="jazzy", lost_per_mille=0):
        self.types = types_of(distro)
        self.domain = checked(dds.dds_create_domain(domain, CONFIG.format(lost_per_mille=lost_per_mille).encode()))
        self.participant = checked(dds.dds_create_participant(domain, None, None))
        self.discovery = {kind: checked(dds.dds_create_reader(self.participant, kind, None, None))
                          for kind in (PUBLICATIONS, SUBSCRIPTIONS)}
        self.endpoints = defaultdict(list)
        self.readers, self.messages = {}, defaultdict(list)
        self.callers, self.calls = {}, itertools.count(1)

    def close(self):
        dds.dds_delete(self.domain)

    def create(self, create, topic, name, latched=False, reliable=True):
        """A topic that does not start with a slash has its name on DDS."""
        qos = ctypes.c_void_p(dds.dds_create_qos())
        dds.dds_qset_reliability(qos, int(reliable), ctypes.c_int64(10**10))
        dds.dds_qset_durability(qos, int(latched))
        dds.dds_qset_history(qos, 1, 0)  # keeps all
        dds_topic = ("rt" + topic if topic.startswith("/") else topic).encode()
        entity = checked(dds.dds_create_topic(self.participant, self.types.descriptor(name), dds_topic, None, None))
        entity = checked(create(self.participant, entity, qos, None))
        dds.dds_delete_qos(qos)
        return entity

    def subscribe(self, topic, name, **qos):
        """Returns the list to which `wait` adds its messages."""
        self.readers[topic] = self.create(dds.dds_create_reader, topic, name, **qos), (Nodetype.NAME, name)
        return self.messages[topic]

    def advertise(self, topic, name, subscribers=1, **qos):
        """Returns a function that publishes the fields that it is given."""
        writer = self.create(dds.dds_create_writer, topic, name, **qos)
        self.wait(lambda: dds.dds_get_matched_subscriptions(writer, None, ctypes.c_size_t(0)) >= subscribers)

        def publish(**fields):
            kept = []
            checked(dds.dds_write(writer, ctypes.byref(self.types.to_c((Nodetype.NAME, name), fields, kept))))
        return publish

    def call(self, service, **fields):
        """As rmw_cyclonedds does."""
        if service not in self.callers:
            self.subscribe(f"rr/{service}Reply", service_type(service, "Response"))
            self.callers[service] = self.advertise(f"rq/{service}Request", service_type(service, "Request"))
            reader = self.readers[f"rr/{service}Reply"][0]
            self.wait(lambda: dds.dds_get_matched_publications(reader, None, ctypes.c_size_t(0)) > 0)
        call_id = {"client": id(self), "call": next(self.calls)}
        self.callers[service](**call_id, **fields)
        replies = self.messages[f"rr/{service}Reply"]
        return self.wait(lambda: [reply for reply in replies if call_id.items() <= reply.items()])[0]

    def wait(self, condition):
        """Takes messages until the condition gives something."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            for kind, reader in self.discovery.items():
                self.endpoints[kind] += take(reader, described)
            for topic, (reader, kind) in self.readers.items():
                struct = self.types.c_type(kind)
                self.messages[topic] += take(reader, lambda at: self.types.to_python(kind, struct.from_address(at)))
            if result := condition():
                return result
            assert time.monotonic() < deadline, "it did not come"
            time.sleep(0.002)
