#include "dds/service.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "dds/names.hpp"

namespace hadley::dds {
namespace {

constexpr int kMostWaitingCalls = 100;
// A request can overtake the news of its caller's reader, which would then miss the reply.
constexpr std::chrono::seconds kTimeToFindCaller{3};
constexpr std::chrono::milliseconds kTimeToDeliverLastReply{500};
// The two RMWs tell a call's id in different ways. Fast DDS's has it beside the sample. Cyclone DDS's puts it first in
// the payload, just after CDR's own four bytes, and wants it back there.
constexpr std::ptrdiff_t kCallIdStart = 4, kCallIdEnd = 20;

}  // namespace

Service::Service(GraphNode& node, const mcap::Topic& requests, const mcap::Topic& replies,
                 std::function<bool(Bytes)> is_request, std::function<Buffer(Bytes)> handle)
    : is_request_(std::move(is_request)),
      handle_(std::move(handle)),
      replies_(node.add_writer(spec_of(replies, {kMostWaitingCalls}, "rr"))) {
  node.add_reader(spec_of(requests, {kMostWaitingCalls}, "rq"), [this](const Sample& sample) {
    const std::scoped_lock lock(mutex_);
    if (calls_.size() >= kMostWaitingCalls) return;
    calls_.push_back({{sample.payload.begin(), sample.payload.end()}, sample.id, sample.reply_to});
    arrived_.notify_one();
  });
  thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

void Service::serve(const std::stop_token& stop) {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (!arrived_.wait(lock, stop, [this] { return !calls_.empty(); }) || stop.stop_requested()) break;
    Call call = std::move(calls_.front());
    calls_.pop_front();
    lock.unlock();
    answer(std::move(call), stop);
  }
  replies_.await_delivery(kTimeToDeliverLastReply);
}

void Service::answer(Call call, const std::stop_token& stop) {
  Buffer id;
  if (!call.reply_to && std::ssize(call.request) >= kCallIdEnd && !is_request_(call.request)) {
    id.assign(call.request.begin() + kCallIdStart, call.request.begin() + kCallIdEnd);
    call.request.erase(call.request.begin() + kCallIdStart, call.request.begin() + kCallIdEnd);
  }
  Buffer reply = handle_(call.request);
  reply.insert(reply.begin() + kCallIdStart, id.begin(), id.end());

  const auto is_caller = [&](const Guid& reader) {
    return call.reply_to ? reader == *call.reply_to : are_siblings(reader, call.id.writer);
  };
  const auto deadline = std::chrono::steady_clock::now() + kTimeToFindCaller;
  while (std::ranges::none_of(replies_.peers(), is_caller) && !stop.stop_requested() &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  replies_.write(reply, SampleId{call.reply_to.value_or(call.id.writer), call.id.number});
}

}  // namespace hadley::dds
