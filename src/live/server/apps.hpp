#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "messages/run_info.hpp"

// Foxglove, Lichtblick and other pages that are not Hadley's own. They get the live link and the layout, and no more.
namespace hadley::server {

inline constexpr std::string_view kLayoutPath = "/hadley-layout.json";

class Apps {
 public:
  // With the origins of --allow-origin. Throws an InputError for one that is no origin.
  explicit Apps(const std::vector<std::string>& allowed = {});

  // It holds only on this computer.
  const std::string& token() const { return token_; }
  // Whether the user has let this origin in, so that on this computer it needs no token.
  bool allows(std::string_view origin) const;
  // That, or whether it is Foxglove's or Lichtblick's. Any file on the disk has a desktop app's origin too.
  bool knows(std::string_view origin) const;

 private:
  std::string token_;
  std::vector<std::string> allowed_;
};

// Prints links that open the desktop apps, so the token passes through no web site.
void print_links(const Apps& apps, int port);

// The panels for a drive of these vehicles, in JSON.
std::string layout_for(std::span<const messages::VehicleInfo> vehicles);

}  // namespace hadley::server
