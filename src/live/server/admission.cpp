#include "server/admission.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <ranges>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <sys/random.h>

#include "core/text.hpp"
#include "server/site.hpp"

namespace hadley::server {
namespace {

constexpr std::string_view kBrowserCookie = "hadley_browser";

// In a list of name=value. A bare name has an empty value.
std::optional<std::string_view> value_in(std::string_view list, char separator, std::string_view name) {
  for (const auto part : std::views::split(list, separator)) {
    const std::string_view pair = core::trimmed({part.begin(), part.end()});
    if (pair == name) return "";
    if (pair.substr(0, pair.find('=')) == name) return pair.substr(name.size() + 1);
  }
  return std::nullopt;
}

// A comparison in constant time.
bool is_secret(std::string_view guess, std::string_view secret) {
  std::size_t difference = guess.size() ^ secret.size();
  for (std::size_t i = 0; i < guess.size(); ++i) difference |= guess[i] != secret[i % secret.size()] ? 1 : 0;
  return difference == 0;
}

// Lax, so that a browser is still known when it follows a link from a chat. Sockets of other sites get no such cookie.
std::string cookie(std::string_view name, std::string_view value) {
  return fmt::format("{}={}; Path=/; HttpOnly; SameSite=Lax", name, value);
}

std::optional<std::string_view> in_query(const RequestHeaders& request, std::string_view name) {
  const std::size_t mark = request.target.find('?');
  return mark == std::string_view::npos ? std::nullopt : value_in(request.target.substr(mark + 1), '&', name);
}

Caller caller_of(const RequestHeaders& request) {
  return {.local = request.from_loopback && is_loopback_host(request.host),
          .watcher = in_query(request, "watch").has_value(),
          .delayed = in_query(request, "delay") != "none",
          .low_rate = in_query(request, "rate") == "low",
          .page = in_query(request, "choosing").has_value()};
}

// Whether it is the driver's or the watchers'. With the second, the caller is a watcher.
bool accept_token(std::optional<std::string_view> token, const std::optional<Tokens>& tokens, Caller& caller) {
  if (!tokens || !token) return false;
  const bool watches = is_secret(*token, tokens->watcher);
  caller.watcher = caller.watcher || watches;
  return watches || is_secret(*token, tokens->driver);
}

}  // namespace

std::optional<Admission> admit(const RequestHeaders& request, const std::optional<Tokens>& tokens, int port) {
  if (request.foreign_origin) return std::nullopt;
  Admission admission{caller_of(request)};
  Caller& caller = admission.caller;

  const std::string token_cookie = fmt::format("hadley_token_{}", port);
  const auto given = in_query(request, "token");
  if (caller.local && !(tokens && given)) {
    caller.browser = value_in(request.cookies, ';', kBrowserCookie).value_or("");
    if (caller.browser.empty()) admission.cookies.push_back(cookie(kBrowserCookie, new_secret()));
    return admission;
  }
  if (!accept_token(given ? given : value_in(request.cookies, ';', token_cookie), tokens, caller)) return std::nullopt;
  if (given) admission.cookies.push_back(cookie(token_cookie, *given));
  return admission;
}

std::optional<Caller> admit_app(const RequestHeaders& request, const std::optional<Tokens>& tokens, const Apps& apps) {
  const std::optional<std::string_view>& origin = request.foreign_origin;
  if (origin && !apps.knows(*origin)) return std::nullopt;
  Caller caller = caller_of(request);
  const bool here = std::exchange(caller.local, false);
  caller.app = true;
  const auto token = in_query(request, "token");
  const bool admitted = (origin && accept_token(token, tokens, caller)) ||
                        (here && ((token && is_secret(*token, apps.token())) || (origin && apps.allows(*origin))));
  return admitted ? std::optional(caller) : std::nullopt;
}

std::string new_secret() {
  std::array<std::uint64_t, 2> bits{};
  if (getentropy(bits.data(), sizeof bits) != 0) throw std::system_error(errno, std::generic_category(), "getentropy");
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

}  // namespace hadley::server
