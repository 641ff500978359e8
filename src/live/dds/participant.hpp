#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

// As much of DDS as a ROS node needs, for samples that are already in CDR.
namespace hadley::dds {

using Bytes = std::span<const std::uint8_t>;
using Guid = std::array<std::uint8_t, 16>;

inline constexpr std::size_t kMaxSampleBytes = 65'536;

// Whether two endpoints belong to one participant.
bool are_siblings(const Guid& one, const Guid& other);

struct Domain {
  int id = 0;
  bool network = false;  // otherwise it keeps to this computer
};

struct Qos {
  int depth = 10;
  bool latched = false;  // transient local
  bool reliable = true;
  bool background = false;  // a writer leaves the sending to another thread
  bool bulky = false;       // its samples take many datagrams
};

// In DDS's own names.
struct EndpointSpec {
  std::string topic, type, user_data;
  Qos qos;
};

struct SampleId {
  Guid writer{};
  std::uint64_t number = 0;
};

// It lasts for the call that it is passed to.
struct Sample {
  Bytes payload;  // empty if it had over kMaxSampleBytes
  SampleId id;
  std::optional<Guid> reply_to;  // the reader for which a caller of a service wants the answer
};

// Any thread may use these.
class Endpoint {
 public:
  virtual ~Endpoint() = default;
  virtual Guid guid() const = 0;
  // The endpoints that it is matched with.
  virtual std::vector<Guid> peers() const = 0;
  // Their number, and that of all there have been. These do not lock.
  virtual int peer_count() const noexcept = 0;
  virtual int matches() const noexcept = 0;
};

class Writer : public Endpoint {
 public:
  // It never waits for a reader: one that falls behind by more than the depth misses samples.
  virtual void write(Bytes payload, const std::optional<SampleId>& answers = {}) = 0;
  // A reader on Cyclone DDS skips all that it has not received in full by the first heartbeat that it hears. So a bulky
  // writer's first sample reaches it only after this.
  virtual void send_heartbeat() = 0;
  // Whether every reliable reader had all that was written, within that time.
  virtual bool await_delivery(std::chrono::duration<double> patience) = 0;
};

class Participant {
 public:
  // Throws a RunError if it gets no port.
  explicit Participant(const Domain& domain);
  ~Participant();

  Guid guid() const;
  // Endpoints last as long as it does. All of one topic must have one type.
  Writer& add_writer(const EndpointSpec& spec);
  // It calls `on_sample` from a thread of its own. That must not throw.
  Endpoint& add_reader(const EndpointSpec& spec, std::function<void(const Sample&)> on_sample);

 private:
  struct Entities;
  std::unique_ptr<Entities> entities_;
};

}  // namespace hadley::dds
