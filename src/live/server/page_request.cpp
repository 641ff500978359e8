#include <chrono>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "report/page.hpp"
#include "server/hub.hpp"
#include "server/site.hpp"

namespace hadley::server {
namespace {

constexpr std::chrono::seconds kRequestTime{30}, kReportTime{300};
constexpr std::string_view kReportsPath = "/reports/", kPlainText = "text/plain; charset=utf-8";

class PageRequest : public std::enable_shared_from_this<PageRequest> {
 public:
  PageRequest(Hub& hub, Socket socket) : hub_(hub), socket_(std::move(socket)), deadline_(hub.io) {
    ++hub_.page_requests;
    // Cookies of other programs on localhost come along too.
    parser_.header_limit(kMaxMessageBytes);
  }
  ~PageRequest() { --hub_.page_requests; }

  void start() {
    start_deadline(kRequestTime);
    http::async_read(socket_, buffer_, parser_, [self = shared_from_this()](ErrorCode error, std::size_t) {
      if (error) return self->refuse(http::status::bad_request, "This request is malformed or too large.\n");
      self->route(self->parser_.get());
    });
  }

 private:
  void start_deadline(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](ErrorCode error) {
      if (const auto self = weak.lock(); self && !error) self->socket_.close(error);
    });
  }

  void route(const Request& request) {
    const std::string_view host = request[http::field::host];
    ErrorCode gone;
    const bool from_loopback = socket_.remote_endpoint(gone).address().is_loopback();
    RequestHeaders headers{from_loopback, host, request.target(), request[http::field::cookie]};
    if (request.count(http::field::origin) > 0 && !is_own_origin(request[http::field::origin], host)) {
      headers.foreign_origin = request[http::field::origin];
    }
    const Listener& listener = *hub_.listener;
    const bool is_upgrade = boost::beast::websocket::is_upgrade(request);
    const std::optional<Caller> app = admit_app(headers, listener.tokens(), listener.apps());
    if (app && is_upgrade) return upgrade(request, *app);
    const bool of_known_app = headers.foreign_origin && listener.apps().knows(*headers.foreign_origin);
    const bool for_layout = request.target().substr(0, request.target().find('?')) == kLayoutPath && !is_upgrade;
    // The layout holds no secret, so it is given as if to a program at the app's computer.
    if (of_known_app && for_layout) {
      response_.set(http::field::access_control_allow_origin, *std::exchange(headers.foreign_origin, std::nullopt));
      headers.cookies = {};
    }
    const std::optional<Admission> admission = admit(headers, listener.tokens(), listener.port());
    if (!admission) {
      return refuse(http::status::forbidden,
                    headers.foreign_origin && !of_known_app ? "Pages from other origins need --allow-origin.\n"
                    : of_known_app || listener.tokens()     ? "Open the link that Hadley printed, with its token.\n"
                                                            : "Use the host 127.0.0.1 or localhost.\n");
    }
    if (request.method() != http::verb::get) return refuse(http::status::method_not_allowed, "Use GET.\n");
    if (is_upgrade) return upgrade(request, admission->caller);
    if (for_layout) return send({"application/json", layout_for(hub_.broadcast.vehicles)});
    if (request.target().starts_with(kReportsPath) && hub_.reports) return make_report(request, admission->caller);
    const std::optional<Page> page = find_page(request.target(), hub_.home);
    if (!page) return refuse(http::status::not_found, "There is no such page. The cockpit is at /.\n");
    for (const std::string& cookie : admission->cookies) response_.insert(http::field::set_cookie, cookie);
    respond(http::status::ok, *page);
  }

  // Meanwhile the deadline's wait keeps this alive. The worker never owns it, since it must end on the I/O thread.
  void make_report(const Request& request, const Caller& caller) {
    if (caller.watcher) return refuse(http::status::forbidden, "Reports are not for watchers.\n");
    const std::string_view path = request.target().substr(0, request.target().find('?'));
    start_deadline(kReportTime);
    deadline_.async_wait([self = shared_from_this()](ErrorCode) {});
    asio::post(hub_.report_worker,
               [&hub = hub_, weak = weak_from_this(), name = std::string(path.substr(kReportsPath.size()))] {
                 if (weak.expired()) return;
                 Report report{kPlainText};
                 try {
                   report = hub.reports(name);
                 } catch (const std::exception& error) {
                   report.body = report::without_folders(error.what()) + '\n';
                 }
                 asio::post(hub.io, [weak, report = std::move(report)]() mutable {
                   if (const auto self = weak.lock()) self->send(std::move(report));
                 });
               });
  }

  void send(Report report) {
    report_ = std::move(report);
    respond(report_.content_type == kPlainText ? http::status::not_found : http::status::ok,
            {report_.content_type, report_.body}, kReportPolicy);
    start_deadline(kRequestTime);
  }

  void upgrade(const Request& request, const Caller& caller) {
    const auto subprotocol = choose_subprotocol(request[http::field::sec_websocket_protocol]);
    if (!subprotocol) {
      return refuse(http::status::bad_request, "Offer the subprotocol foxglove.sdk.v1 or foxglove.websocket.v1.\n");
    }
    if (hub_.closing || hub_.connections.size() >= kMaxClients) {
      return refuse(http::status::service_unavailable, "This drive takes no more clients.\n");
    }
    serve_client(hub_, std::move(socket_), request, *subprotocol, caller);
  }

  void refuse(http::status status, std::string_view reason) { respond(status, {kPlainText, reason}); }

  void respond(http::status status, const Page& page, std::string_view policy = kContentSecurityPolicy) {
    response_.result(status);
    response_.set(http::field::content_type, page.content_type);
    response_.set(http::field::allow, "GET");
    response_.set(http::field::cache_control, "no-store");
    response_.set("Content-Security-Policy", policy);
    response_.set("Cross-Origin-Resource-Policy", "same-origin");
    response_.set("Referrer-Policy", "same-origin");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.keep_alive(false);
    response_.body() = {page.body.data(), page.body.size()};
    response_.prepare_payload();
    http::async_write(socket_, response_, [self = shared_from_this()](ErrorCode error, std::size_t) {
      self->socket_.shutdown(Socket::shutdown_send, error);
    });
  }

  Hub& hub_;
  Socket socket_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> parser_;
  Report report_;
  http::response<http::span_body<const char>> response_;
};

}  // namespace

void serve_request(Hub& hub, Socket socket) {
  if (hub.page_requests < kMaxPageRequests) std::make_shared<PageRequest>(hub, std::move(socket))->start();
}

}  // namespace hadley::server
