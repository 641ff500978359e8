#include "server/apps.hpp"

#include <gmock/gmock.h>

#include "server/admission.hpp"
#include "support/errors.hpp"

namespace hadley::server {
namespace {

TEST(Apps, TakeAnOriginAsPeopleTypeIt) {
  const Apps apps({"HTTP://LocalHost:8080/", "https://lab.test:443", "http://[::1]:80", "file:///"});
  for (const char* origin : {"http://localhost:8080", "https://lab.test", "http://[::1]", "file://"}) {
    EXPECT_TRUE(apps.allows(origin)) << origin;
  }
  for (const char* origin : {"http://localhost", "http://lab.test", "https://lab.test.other.test", "null", ""}) {
    EXPECT_FALSE(apps.knows(origin)) << origin;
  }
  for (const char* given : {"*", "null", "", "lab.test", "https://", "https://*.lab.test", "http://lab.test/page"}) {
    EXPECT_THAT([&] { Apps({given}).token(); }, test::refuses("--allow-origin", "http://localhost:8080")) << given;
  }
}

TEST(Apps, NeedAKnownOriginAndATokenThatHoldsWhereTheyAre) {
  const Apps apps({"http://lab.test"});
  const Tokens tokens{"driver", "watcher"};
  const auto rights = [&](bool here, const char* origin, const std::string& token) {
    const std::string target = "/?token=" + token;
    const RequestHeaders request{here, "localhost", target, "hadley_token_1=driver", origin};
    EXPECT_FALSE(admit(request, tokens, 1));
    const std::optional<Caller> caller = admit_app(request, tokens, apps);
    return !caller ? "refused" : caller->local ? "local" : caller->watcher ? "watches" : "drives";
  };
  EXPECT_STREQ(rights(true, "file://", apps.token()), "drives");
  EXPECT_STREQ(rights(true, "file://", ""), "refused");
  EXPECT_STREQ(rights(false, "file://", apps.token()), "refused");
  EXPECT_STREQ(rights(false, "https://app.foxglove.dev", "driver"), "drives");
  EXPECT_STREQ(rights(false, "https://app.foxglove.dev", "watcher"), "watches");
  EXPECT_STREQ(rights(true, "http://other.test", apps.token()), "refused");
  EXPECT_STREQ(rights(true, "http://other.test", "driver"), "refused");
  EXPECT_STREQ(rights(true, "http://lab.test", ""), "drives");
  EXPECT_STREQ(rights(true, "http://lab.test", "watcher"), "watches");
  EXPECT_STREQ(rights(false, "http://lab.test", ""), "refused");
}

}  // namespace
}  // namespace hadley::server
