#include "runtime/connectors/nats/nats_pool.h"

namespace easel {

Task<Result<std::unique_ptr<NatsPool::Connection>>> NatsPool::Connection::open(EventLoop& loop,
                                                                               Json settings) {
  auto connection = std::make_unique<Connection>(loop, std::move(settings));
  CO_TRY(co_await connection->run<void>(
      [](NatsClient& client, HelperThread::Abandoned) { return client.connect(); }));
  co_return connection;
}

Task<Result<Receipts>> NatsPool::publish(std::vector<Message> messages, Milliseconds timeout,
                                         Publish publish_one) {
  // The deadline is a little early, so that the receipts of a batch that runs out of time are not
  // lost with it.
  const Instant deadline = Clock::now() + (timeout * 19 / 20);
  const auto connection = CO_TRY(co_await pool_.acquire());
  const auto job = [messages = std::move(messages), deadline, publish_one](
                       NatsClient& client, HelperThread::Abandoned abandoned) {
    Receipts receipts;
    for (std::size_t i = 0; i < messages.size() && !abandoned; ++i)
      receipts.push_back(publish_one(client, messages[i], deadline));
    return Result<Receipts>(std::move(receipts));
  };
  co_return co_await connection->run<Receipts>(job);
}

}  // namespace easel
