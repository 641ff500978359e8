// What tests/cli/test_ros_node.py cannot show with its client, which is on Cyclone DDS.
#include <array>
#include <future>
#include <random>
#include <string_view>
#include <thread>

#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "dds/msg.hpp"
#include "dds/names.hpp"
#include "dds/service.hpp"

namespace hadley::dds {
namespace {

const int kDomain = 70 + getpid() % 20;

std::vector<std::uint8_t> encoded(auto message) {
  ros::cdr::Writer writer;
  const Bytes bytes = writer.encode(message);
  return {bytes.begin(), bytes.end()};
}

// As ROS's own generator gives them.
TEST(TypeHash, IsThatOfRosForMessagesAndServices) {
  EXPECT_EQ(type_hash(ros::make_topic<ros::msg::Twist>("")),
            "RIHS01_9c45bf16fe0983d80e3cfe750d6835843d265a9a6c46bd2e609fcddde6fb8d2a");
  EXPECT_EQ(type_hash(Service::topic_of<msg::SetEntityState::Request>("")),
            "RIHS01_0ec3cca7e2bde7323c0c7ea4a5a7947f81edb90c144fc0aef5e2052e94e10061");
  EXPECT_EQ(type_hash(Service::topic_of<msg::SetEntityState::Response>("")),
            "RIHS01_bbd9bcb2def000f1ed8cb9482abff46c5a11cfe4184203f336b920f249d757f4");
}

TEST(Decoded, TakesBothFormsOfARequestAndNoOtherMessage) {
  std::vector<std::uint8_t> request = encoded(msg::SetEntityState::Request{.entity = "rover", .set_pose = false});
  EXPECT_FALSE(decoded<msg::SetEntityState::Request>(request).value().set_pose);
  request.resize(request.size() - 3);
  EXPECT_TRUE(decoded<msg::SetEntityState::Request>(request).value().set_pose);
  EXPECT_FALSE(decoded<ros::msg::Twist>(encoded(msg::TwistStamped{})));
  EXPECT_FALSE(decoded<msg::TwistStamped>(encoded(ros::msg::Twist{})));
  EXPECT_FALSE(decoded<ros::msg::Twist>({}));
}

TEST(Decoded, GivesNoMoreThanADamagedMessageHolds) {
  const auto whole = encoded(msg::JointCommand{.name = {"left", "right"}, .position = {1, 2}, .velocity = {3, 4}});
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): so that it repeats
  for (int trial = 0; trial < 5000; ++trial) {
    std::vector<std::uint8_t> damaged = whole;
    damaged[random() % damaged.size()] = random();
    if (trial % 3 == 0) damaged.resize(random() % damaged.size());
    const auto joints = decoded<msg::JointCommand>(damaged).value_or(msg::JointCommand{});
    EXPECT_LE(4 * joints.name.size() + 8 * (joints.position.size() + joints.velocity.size()), damaged.size());
  }
}

// rmw_fastrtps names its reader beside the request, and takes only a reply that has the same name beside it.
TEST(Service, AnswersACallAsTheDefaultMiddlewareMakesIt) {
  using Type = msg::StepSimulation;
  std::optional<GraphNode> node(std::in_place, Domain{kDomain}, "server");
  Service service(*node, "/step", Type{}, [](const std::optional<Type::Request>& request) {
    return Type::Response{{.error_message = std::to_string(request.value().steps)}};
  });
  std::promise<std::pair<std::optional<Guid>, std::string>> reply;
  Participant caller({kDomain});
  const Endpoint& reader =
      caller.add_reader(spec_of(Service::topic_of<Type::Response>("/stepReply"), {}, "rr"), [&](const Sample& sample) {
        reply.set_value({sample.reply_to, decoded<Type::Response>(sample.payload).value().result.error_message});
      });
  Writer& writer = caller.add_writer(spec_of(Service::topic_of<Type::Request>("/stepRequest"), {}, "rq"));
  while (writer.peer_count() == 0 || reader.peer_count() == 0) std::this_thread::yield();
  writer.write(encoded(Type::Request{42}), SampleId{reader.guid(), 1});
  EXPECT_EQ(reply.get_future().get(), std::pair(std::optional(reader.guid()), std::string("42")));
  service.stop();
  node.reset();
}

// As ROS nodes wait for multicast by default, though these join no group.
TEST(Discovery, ReachesEverySocketOnTheDomainsSharedPortFromLoopback) {
  std::array<int, 2> listeners{};
  for (int& listener : listeners) {
    listener = socket(AF_INET, SOCK_DGRAM, 0);
    const int yes = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    const sockaddr_in shared{.sin_family = AF_INET, .sin_port = htons(7400 + 250 * kDomain)};
    ASSERT_EQ(bind(listener, reinterpret_cast<const sockaddr*>(&shared), sizeof shared), 0);
  }
  const Participant participant({kDomain});
  for (const int listener : listeners) {
    std::array<char, 4096> packet{};
    sockaddr_in sender{};
    socklen_t size = sizeof sender;
    const ssize_t bytes =
        recvfrom(listener, packet.data(), packet.size(), 0, reinterpret_cast<sockaddr*>(&sender), &size);
    const std::string_view announcement(packet.data(), bytes);
    EXPECT_TRUE(announcement.starts_with("RTPS"));
    EXPECT_NE(announcement.find("enclave=/;"), std::string_view::npos);
    EXPECT_EQ(ntohl(sender.sin_addr.s_addr), INADDR_LOOPBACK);
    close(listener);
  }
}

}  // namespace
}  // namespace hadley::dds
