#include "protocol/rpc.h"

#include <gmock/gmock.h>

#include "base/net/waiting.h"
#include "base/property_test.h"
#include "protocol/to_supervisor.h"

namespace easel {
namespace {

StartRun any_start() {
  const auto text = [] { return *rc::gen::arbitrary<std::string>(); };
  StartRun start{
      .project_id = text(), .target = text(), .attempts_max = *rc::gen::arbitrary<std::int64_t>()};
  start.input = parse_json(any_of_these<std::string>({"null", R"({"b":[1,2.5,"é"],"a":true})",
                                                      "123456789012345678901234567890"}))
                    .value();
  if (any_below(2) == 0) start.run_at = to_timestamp(any_below(1000));
  return start;
}

TEST(Wire, GivesBackWhatItWasGiven) {
  EXPECT_TRUE(holds([] {
    const StartRun start = any_start();
    RC_ASSERT(decode<StartRun>(encode(start)).value().members() == start.members());
  }));
}

TEST(Wire, RefusesBytesThatAreCutShortOrGoOn) {
  EXPECT_TRUE(holds([] {
    const std::string bytes = encode(any_start());
    RC_ASSERT(!decode<StartRun>(bytes.substr(0, any_below(static_cast<int>(bytes.size())))));
    RC_ASSERT(!decode<StartRun>(bytes + "x"));
  }));
}

struct Telegram {
  static Task<Result<>> handle(SendTelegram message) {
    if (message.text == "throw") throw std::runtime_error("thrown");
    co_return message.text.empty() ? invalid_field("text", "is empty") : Result<>();
  }
};

Result<> send(std::string text) {
  using Messages = MessageList<SendTelegram>;
  EventLoop loop;
  Telegram handler;
  return decode<Result<>>(
             run_to_end(loop,
                        Messages::serve(handler, Messages::encode(SendTelegram{std::move(text)}))))
      .value();
}

TEST(Rpc, CarriesAFailuresCodeAndMessage) {
  EXPECT_TRUE(send("hello"));
  EXPECT_EQ(send("").error().code, ErrorCode::invalid);
  EXPECT_EQ(send("").error().message, "text: is empty");
}

TEST(Rpc, AnswersEvenIfItsHandlerThrows) {
  testing::internal::CaptureStderr();
  const Result<> reply = send("throw");
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("thrown"));
  EXPECT_EQ(reply.error().code, ErrorCode::failed);
}

}  // namespace
}  // namespace easel
