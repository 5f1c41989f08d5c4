// The only file that reads Asio and Beast, which are slow to compile.
#include "cli/dashboard/http_server.hpp"

#include <fcntl.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <csignal>
#include <list>
#include <optional>

namespace ralph::dashboard {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<Tcp, Executor>;
using boost::system::error_code;

constexpr size_t k_most_connections = 64;
constexpr uint32_t k_longest_header = 1U << 16U;  // Browsers send the cookies of every other server on localhost.
constexpr std::chrono::seconds k_longest_exchange(30);
constexpr std::chrono::milliseconds k_pause_after_failed_accept(100);

template <class Text>
std::string string_of(const Text& text) {
  return {text.data(), text.size()};
}

// Git, and any daemon that it starts, must not keep the port or a connection open.
void keep_from_children(int descriptor) { fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

// Lives as long as an operation of its own is pending.
class Connection : public std::enable_shared_from_this<Connection> {
public:
  Connection(Socket socket, const HttpService& service, asio::thread_pool& worker)
      : m_socket(std::move(socket)), m_timer(m_socket.get_executor()), m_service(service), m_worker(worker) {}

  void read() {
    m_timer.expires_after(k_longest_exchange);
    m_timer.async_wait([weak = weak_from_this()](const error_code& cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) {
        self->close();
      }
    });
    m_parser.emplace().header_limit(k_longest_header);
    http::async_read_header(m_socket, m_unread, *m_parser,
                            [self = shared_from_this()](const error_code& error, size_t) { self->on_read(error); });
  }

  void close() {
    error_code ignored;
    m_socket.close(ignored);
  }

  bool is_open() const { return m_socket.is_open(); }
  auto deadline() const { return m_timer.expiry(); }

private:
  void on_read(const error_code& error) {
    // A body is never read, so nothing can follow a request that has one.
    m_is_kept = !error && m_parser->is_done() && m_parser->keep_alive() && m_parser->get().method() == http::verb::get;
    if (error) {
      if (m_parser->got_some()) {
        write({400, "text/plain", "That is not a request that this server understands.\n"});
      }
      return;
    }
    const auto& header = m_parser->get();
    Answer answer =
        m_service.answer({string_of(header.method_string()), string_of(header.target()),
                          header.count(http::field::host) == 1 ? string_of(header[http::field::host]) : ""});
    if (auto* late = std::get_if<LateReply>(&answer)) {
      write_later(std::move(*late));
    } else {
      write(std::get<Reply>(answer));
    }
  }

  void write_later(LateReply late) {
    asio::post(m_worker, [self = shared_from_this(), home = m_socket.get_executor(), late = std::move(late)]() mutable {
      asio::post(home, [self = std::move(self), reply = late()] { self->write(reply); });
    });
  }

  void write(const Reply& reply) {
    m_unsent = "HTTP/1.1 " + std::to_string(reply.status) + " "
               + string_of(http::obsolete_reason(http::int_to_status(reply.status))) + "\r\n";
    auto headers = m_service.headers;
    headers.emplace_back("Content-Type", reply.type + "; charset=utf-8");
    headers.emplace_back("Content-Length", std::to_string(reply.body.size()));
    headers.emplace_back("Connection", m_is_kept ? "keep-alive" : "close");
    for (const auto& [name, value] : headers) {
      m_unsent.append(name).append(": ").append(value).append("\r\n");
    }
    m_unsent.append("\r\n").append(m_parser->get().method() == http::verb::head ? "" : reply.body);
    asio::async_write(m_socket, asio::buffer(m_unsent), [self = shared_from_this()](const error_code& error, size_t) {
      if (!error && self->m_is_kept) {
        self->read();
      }
    });
  }

  Socket m_socket;
  asio::steady_timer m_timer;
  const HttpService& m_service;
  asio::thread_pool& m_worker;
  boost::beast::flat_buffer m_unread;
  std::optional<http::request_parser<http::empty_body>> m_parser;
  std::string m_unsent;
  bool m_is_kept = false;
};

class Listener {
public:
  explicit Listener(const HttpService& service) : m_service(service) {
    try {
      m_acceptor.emplace(m_context.get_executor(), Tcp::endpoint(asio::ip::address_v4::loopback(), service.port));
    } catch (const boost::system::system_error& error) {
      throw std::system_error(error.code().value(), std::generic_category());
    }
    keep_from_children(m_acceptor->native_handle());
  }

  void run() {
    asio::signal_set signals(m_context, SIGINT, SIGTERM);
    signals.async_wait([this](const error_code&, int) { m_context.stop(); });
    m_service.on_listening(m_acceptor->local_endpoint().port());
    accept();
    m_context.run();
  }

private:
  void accept() {
    m_acceptor->async_accept([this](const error_code& error, Socket socket) {
      if (error) {  // Out of descriptors, most likely.
        m_pause.expires_after(k_pause_after_failed_accept);
        m_pause.async_wait([this](const error_code&) { accept(); });
        return;
      }
      keep_from_children(socket.native_handle());
      make_room();
      const auto connection = std::make_shared<Connection>(std::move(socket), m_service, m_worker);
      m_connections.push_back(connection);
      connection->read();
      accept();
    });
  }

  // The one that has been quiet for longest gives way, so that idle connections can keep nobody out.
  void make_room() {
    m_connections.remove_if([](const auto& weak) { return weak.expired() || !weak.lock()->is_open(); });
    if (m_connections.size() >= k_most_connections) {
      std::ranges::min(m_connections, {}, [](const auto& weak) { return weak.lock()->deadline(); }).lock()->close();
    }
  }

  const HttpService& m_service;
  asio::io_context m_context{1};
  asio::thread_pool m_worker{1};  // Ends before the context that it posts to.
  std::optional<asio::basic_socket_acceptor<Tcp, Executor>> m_acceptor;
  asio::steady_timer m_pause{m_context};
  std::list<std::weak_ptr<Connection>> m_connections;
};

}  // namespace

void serve_http(const HttpService& service) { Listener(service).run(); }

}  // namespace ralph::dashboard
