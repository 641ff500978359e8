#pragma once

#include <atomic>
#include <memory>
#include <set>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

#include "server/client.hpp"
#include "session/link.hpp"
#include "terrain/terrain.hpp"

// What the listener, page requests and WebSocket connections share. Only the server's own files include this.
namespace hadley::server {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using Request = http::request<http::empty_body>;

class Connection {
 public:
  virtual ~Connection() = default;
  virtual void offer(const Publication& publication) = 0;
  // Sends what is queued, then closes.
  virtual void finish() = 0;
};

// All of it belongs to the I/O thread, but for `terrain`, `watched` and posting to the executors.
struct Hub {
  const terrain::Terrain* terrain;  // none in a capture
  Broadcast broadcast;
  session::Link::CommandSink sink;
  std::uint64_t last_client = 0;
  std::set<Connection*> connections;  // each enters and removes itself
  std::size_t page_requests = 0;
  std::atomic<bool> watched = false;
  bool closing = false;
  // Last, because their handlers own the connections, which use the rest as they go.
  asio::io_context io{1};
  asio::thread_pool terrain_worker{1}, service_worker{1};
};

// Reads one HTTP request, and answers it with a page, a refusal or serve_client.
void serve_request(Hub& hub, Socket socket);
void serve_client(Hub& hub, Socket socket, const Request& upgrade, std::string_view subprotocol);

}  // namespace hadley::server
