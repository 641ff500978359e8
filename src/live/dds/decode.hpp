#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dds/participant.hpp"
#include "ros/cdr.hpp"

namespace hadley::dds {

// None unless the payload is one such message and no more.
template <class Message>
std::optional<Message> decoded(Bytes payload) {
  constexpr std::ptrdiff_t kMostPadding = 7;
  Message message;
  if (!ros::cdr::decode(payload, message)) {
    // An older form, which lacks the last fields.
    if constexpr (requires { Message::kLaterFields; }) {
      std::vector<std::uint8_t> whole(payload.begin(), payload.end());
      whole.insert(whole.end(), Message::kLaterFields.begin(), Message::kLaterFields.end());
      if (!ros::cdr::decode(whole, message)) return std::nullopt;
    } else {
      return std::nullopt;
    }
  }
  const std::ptrdiff_t spare = std::ssize(payload) - std::ssize(ros::cdr::Writer().encode(message));
  return std::abs(spare) <= kMostPadding ? std::optional(message) : std::nullopt;
}

// A sender's text, as it may stand in one of our messages.
inline std::string excerpt(std::string_view text) {
  std::string shown(text.substr(0, 64));
  std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return shown;
}

}  // namespace hadley::dds
