// In place of the room's other tests, in a build without Fast DDS.
#include "dds/node.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace hadley::dds {
namespace {

TEST(Node, SaysWhatTheBuildLacks) {
  EXPECT_FALSE(is_available());
  EXPECT_THAT([] { ros_domain(); }, test::refuses("without Fast DDS"));
}

}  // namespace
}  // namespace hadley::dds
