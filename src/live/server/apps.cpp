#include "server/apps.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "server/admission.hpp"
#include "server/site.hpp"

namespace hadley::server {
namespace {

constexpr std::array<std::string_view, 3> kAppOrigins{"file://", "https://app.foxglove.dev",
                                                      "https://lichtblick-suite.github.io"};

// As a browser writes it in its Origin header.
std::string as_origin(const std::string& given) {
  const std::string text = core::lower_case(given);
  const std::size_t mark = text.find("://");
  const std::string scheme = text.substr(0, mark);
  std::string host = mark == std::string::npos ? "" : text.substr(mark + 3);
  if (host.ends_with('/')) host.pop_back();
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("+-._:[]").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (mark == std::string::npos || scheme.empty() || (host.empty() && scheme != "file") ||
      !std::ranges::all_of(scheme + host, plain)) {
    throw core::InputError("--allow-origin {}: give one page's scheme, host and port, as in http://localhost:8080",
                           given);
  }
  if (host.ends_with(scheme == "https" ? ":443" : ":80")) host.erase(host.rfind(':'));
  return scheme + "://" + host;
}

}  // namespace

Apps::Apps(const std::vector<std::string>& allowed) : token_(new_secret()), allowed_(allowed.size()) {
  std::ranges::transform(allowed, allowed_.begin(), as_origin);
}

bool Apps::allows(std::string_view origin) const { return std::ranges::count(allowed_, core::lower_case(origin)) > 0; }

bool Apps::knows(std::string_view origin) const {
  return allows(origin) || std::ranges::count(kAppOrigins, origin) > 0;
}

void print_links(const Apps& apps, int port) {
  const std::string source =
      fmt::format("ds=foxglove-websocket&ds.url=ws://127.0.0.1:{}/?token={}", port, apps.token());
  core::inform("Foxglove: foxglove://open?" + source);
  core::inform(
      fmt::format("Lichtblick: lichtblick://open?layoutUrl=http://127.0.0.1:{}{}&{}", port, kLayoutPath, source));
}

std::string layout_for(std::span<const messages::VehicleInfo> vehicles) {
  auto layout = nlohmann::ordered_json::parse(find_page(kLayoutPath, "").value_or(Page{}).body);
  // Only the first vehicle's description is drawn as a topic.
  for (const messages::VehicleInfo& vehicle : vehicles.subspan(std::min<std::size_t>(1, vehicles.size()))) {
    const std::string topic = fmt::format("/{}/robot_description", vehicle.name);
    layout["configById"]["3D!drive"]["layers"][topic] = {{"layerId", "foxglove.Urdf"}, {"instanceId", topic},
                                                         {"label", vehicle.name},      {"visible", true},
                                                         {"sourceType", "topic"},      {"topic", topic}};
  }
  return layout.dump(2) + '\n';
}

}  // namespace hadley::server
