#include "ollama/reply.hpp"

#include "ollama_fixture.hpp"

namespace ralph::ollama {
namespace {

TEST(OllamaReply, IsTheSameWhereverTheStreamIsSplit) {
  const std::string body = recording("chat-text");
  for (size_t split = 0; split <= body.size(); ++split) {
    ReplyReader reader;
    reader.feed(body.substr(0, split));
    reader.feed(body.substr(split));
    const Reply reply = reader.finish();
    ASSERT_EQ(reply.content, "Done. All good.") << split;
    ASSERT_EQ(reply.ending, Reply::Ending::complete) << split;
  }
}

TEST(OllamaReply, NoTruncationCountsAsAnEnding) {
  for (const char* name : {"chat-text", "chat-tool-call", "chat-unknown-tool", "num-predict"}) {
    const std::string body = recording(name);
    for (size_t length = 0; length <= body.rfind('}'); ++length) {
      ReplyReader reader;
      reader.feed(body.substr(0, length));
      ASSERT_EQ(reader.finish().ending, Reply::Ending::missing) << name << " " << length;
    }
  }
}

}  // namespace
}  // namespace ralph::ollama
