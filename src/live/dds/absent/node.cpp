// In place of the room's other sources, in a build without Fast DDS.
#include "dds/node.hpp"

#include "core/error.hpp"
#include "dds/probe.hpp"

namespace hadley::dds {
namespace {

[[noreturn]] void refuse() {
  throw core::InputError("this Hadley was built without Fast DDS, which --ros needs; install it, and build again");
}

}  // namespace

bool is_available() { return false; }
int ros_domain() { refuse(); }
std::unique_ptr<session::Link> make_node(const scenario::Setup&, const NodeOptions&) { refuse(); }
void run_probe(int, const messages::RunInfo&, const std::function<std::optional<ros::msg::Twist>()>&) { refuse(); }

}  // namespace hadley::dds
