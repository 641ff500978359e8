#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/apps.hpp"

// Authentication: who may connect, and with what rights.
namespace hadley::server {

struct Tokens {
  std::string driver, watcher;
};

struct RequestHeaders {
  bool from_loopback = false;
  std::string_view host, target, cookies;
  std::optional<std::string_view> foreign_origin;  // of a page that is not ours
};

struct Caller {
  bool local = false;     // at this computer, or through a tunnel to it
  bool watcher = false;   // may only look, and stop things
  std::string browser;    // tells one local browser from another; empty for a script, or for the driver's token
  bool delayed = true;    // by world.delay_s
  bool low_rate = false;  // draws no picture, so it needs few frames
  bool page = false;      // one of Hadley's own, from which the next drive may be chosen
  bool app = false;       // such as Foxglove, which is told the simulated time
  std::uint64_t id = 0;   // of its connection; never used again

  bool at_host() const { return local && !watcher; }
};

struct Admission {
  Caller caller;
  std::vector<std::string> cookies;  // to be set
};

// None for a wrong token, or for a stranger with none. Cookies know no ports, so the token's is named for `port`.
std::optional<Admission> admit(const RequestHeaders& request, const std::optional<Tokens>& tokens, int port);

// For a request from another origin, or with the apps' token. No cookie counts, since a browser sends those for any
// page, and no app is local, since it must not reach files.
std::optional<Caller> admit_app(const RequestHeaders& request, const std::optional<Tokens>& tokens, const Apps& apps);

// 128 random bits, in hexadecimal.
std::string new_secret();

}  // namespace hadley::server
