#include "dds/participant.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/log/Log.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/DataWriterListener.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/DataReaderListener.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>

#include "core/error.hpp"
#include "dds/fastdds.hpp"

namespace hadley::dds {
namespace {

constexpr std::size_t kGuidPrefixBytes = 12;
// A lost datagram is noticed at the next heartbeat, which by default is 3 s later.
constexpr double kHeartbeat_s = 0.02;

#ifdef HADLEY_FASTDDS_3
constexpr auto kDone = fast::RETCODE_OK;
#else
const ReturnCode_t kDone = ReturnCode_t::RETCODE_OK;
#endif

Guid guid_of(const rtps::GUID_t& guid) {
  Guid bytes;
  std::ranges::copy(guid.entityId.value, std::ranges::copy(guid.guidPrefix.value, bytes.begin()).out);
  return bytes;
}

rtps::SampleIdentity identity_of(const SampleId& id) {
  rtps::SampleIdentity identity;
  std::copy_n(id.writer.begin(), kGuidPrefixBytes, identity.writer_guid().guidPrefix.value);
  std::copy(id.writer.begin() + kGuidPrefixBytes, id.writer.end(), identity.writer_guid().entityId.value);
  identity.sequence_number() = {static_cast<std::int32_t>(id.number >> 32), static_cast<std::uint32_t>(id.number)};
  return identity;
}

// Any type, as its bytes. Writers give a `Bytes`, and readers a `Buffer`.
class RawType final : public fast::TopicDataType {
 public:
  using Buffer = std::vector<std::uint8_t>;

#ifdef HADLEY_FASTDDS_3
  explicit RawType(const std::string& name) {
    set_name(name);
    max_serialized_type_size = kMaxSampleBytes;
  }
  bool serialize(const void* bytes, rtps::SerializedPayload_t& payload, fast::DataRepresentationId_t) override {
    return store(bytes, payload);
  }
  bool deserialize(rtps::SerializedPayload_t& payload, void* buffer) override { return load(payload, buffer); }
  std::uint32_t calculate_serialized_size(const void* bytes, fast::DataRepresentationId_t) override {
    return size_of(bytes);
  }
  void* create_data() override { return new Buffer; }
  void delete_data(void* buffer) override { delete static_cast<Buffer*>(buffer); }
  bool compute_key(rtps::SerializedPayload_t&, rtps::InstanceHandle_t&, bool) override { return false; }
  bool compute_key(const void*, rtps::InstanceHandle_t&, bool) override { return false; }
#else
  explicit RawType(const std::string& name) {
    setName(name.c_str());
    m_typeSize = kMaxSampleBytes;
    auto_fill_type_object(false);
    auto_fill_type_information(false);
  }
  bool serialize(void* bytes, rtps::SerializedPayload_t* payload) override { return store(bytes, *payload); }
  bool deserialize(rtps::SerializedPayload_t* payload, void* buffer) override { return load(*payload, buffer); }
  std::function<std::uint32_t()> getSerializedSizeProvider(void* bytes) override {
    return [bytes] { return size_of(bytes); };
  }
  void* createData() override { return new Buffer; }
  void deleteData(void* buffer) override { delete static_cast<Buffer*>(buffer); }
  bool getKey(void*, rtps::InstanceHandle_t*, bool) override { return false; }
#endif

 private:
  // RTPS wants whole words.
  static std::uint32_t size_of(const void* bytes) { return (static_cast<const Bytes*>(bytes)->size() + 3) / 4 * 4; }

  static bool store(const void* bytes, rtps::SerializedPayload_t& payload) {
    if (size_of(bytes) > payload.max_size) return false;
    payload.length = size_of(bytes);
    payload.encapsulation = CDR_LE;
    std::fill(std::ranges::copy(*static_cast<const Bytes*>(bytes), payload.data).out, payload.data + payload.length, 0);
    return true;
  }

  static bool load(const rtps::SerializedPayload_t& payload, void* buffer) {
    static_cast<Buffer*>(buffer)->assign(payload.data,
                                         payload.data + (payload.length <= kMaxSampleBytes ? payload.length : 0));
    return true;
  }
};

template <class EndpointQos>
EndpointQos qos_for(const EndpointSpec& spec) {
  EndpointQos qos;
  qos.reliability().kind = spec.qos.reliable ? fast::RELIABLE_RELIABILITY_QOS : fast::BEST_EFFORT_RELIABILITY_QOS;
  qos.durability().kind = spec.qos.latched ? fast::TRANSIENT_LOCAL_DURABILITY_QOS : fast::VOLATILE_DURABILITY_QOS;
  qos.history().depth = qos.resource_limits().max_samples = qos.resource_limits().max_samples_per_instance =
      spec.qos.depth;
  qos.resource_limits().max_instances = qos.resource_limits().allocated_samples = 1;
  qos.endpoint().history_memory_policy = rtps::DYNAMIC_RESERVE_MEMORY_MODE;
  qos.user_data().setValue({spec.user_data.begin(), spec.user_data.end()});
  qos.data_sharing().off();
  return qos;
}

template <class Entity>
Entity* required(Entity* entity, std::string_view what) {
  if (entity == nullptr) throw core::RunError("DDS could not set up {}", what);
  return entity;
}

// What readers and writers share.
template <class Base>
class Matched : public Base {
 public:
  Guid guid() const override { return guid_; }
  std::vector<Guid> peers() const override {
    const std::scoped_lock lock(mutex_);
    return peers_;
  }
  int peer_count() const noexcept override { return count_; }
  int matches() const noexcept override { return matches_; }

 protected:
  void note(const rtps::InstanceHandle_t& peer, int change) {
    const std::scoped_lock lock(mutex_);
    const Guid guid = guid_of(rtps::iHandle2GUID(peer));
    std::erase(peers_, guid);
    if (change > 0) peers_.push_back(guid);
    count_ = static_cast<int>(peers_.size());
    if (change > 0) ++matches_;
  }

  Guid guid_{};

 private:
  mutable std::mutex mutex_;
  std::vector<Guid> peers_;
  std::atomic<int> count_ = 0, matches_ = 0;
};

class FastWriter final : public Matched<Writer>, fast::DataWriterListener {
 public:
  FastWriter(fast::Publisher& publisher, fast::Topic* topic, const EndpointSpec& spec) {
    auto qos = qos_for<fast::DataWriterQos>(spec);
    if (spec.qos.background) qos.publish_mode().kind = fast::ASYNCHRONOUS_PUBLISH_MODE;
    // With this, to assert its liveliness is to send a heartbeat. The lease never ends.
    if (spec.qos.bulky) qos.liveliness().kind = fast::MANUAL_BY_TOPIC_LIVELINESS_QOS;
#ifdef HADLEY_FASTDDS_3
    qos.reliable_writer_qos().times.heartbeat_period = {kHeartbeat_s};
#else
    qos.reliable_writer_qos().times.heartbeatPeriod = {kHeartbeat_s};
#endif
    writer_ = required(publisher.create_datawriter(topic, qos, this), spec.topic);
    guid_ = guid_of(writer_->guid());
  }

  void write(Bytes payload, const std::optional<SampleId>& answers) override {
    rtps::WriteParams params;
    if (answers) params.related_sample_identity(identity_of(*answers));
    writer_->write(&payload, params);
  }
  void send_heartbeat() override { writer_->assert_liveliness(); }
  bool await_delivery(std::chrono::duration<double> patience) override {
    return writer_->wait_for_acknowledgments({patience.count()}) == kDone;
  }

 private:
  void on_publication_matched(fast::DataWriter*, const fast::PublicationMatchedStatus& status) override {
    note(status.last_subscription_handle, status.current_count_change);
  }

  fast::DataWriter* writer_ = nullptr;
};

class FastReader final : public Matched<Endpoint>, fast::DataReaderListener {
 public:
  FastReader(fast::Subscriber& subscriber, fast::Topic* topic, const EndpointSpec& spec,
             std::function<void(const Sample&)> on_sample)
      : on_sample_(std::move(on_sample)) {
    const auto qos = qos_for<fast::DataReaderQos>(spec);
    guid_ = guid_of(required(subscriber.create_datareader(topic, qos, this), spec.topic)->guid());
  }

 private:
  void on_subscription_matched(fast::DataReader*, const fast::SubscriptionMatchedStatus& status) override {
    note(status.last_publication_handle, status.current_count_change);
  }

  void on_data_available(fast::DataReader* reader) override {
    RawType::Buffer buffer;
    for (fast::SampleInfo info; reader->take_next_sample(&buffer, &info) == kDone;) {
      if (!info.valid_data) continue;
      Sample sample{buffer,
                    {guid_of(info.sample_identity.writer_guid()), info.sample_identity.sequence_number().to64long()}};
      const Guid related = guid_of(info.related_sample_identity.writer_guid());
      if (related != Guid{} && related != sample.id.writer) sample.reply_to = related;
      on_sample_(sample);
    }
  }

  const std::function<void(const Sample&)> on_sample_;
};

}  // namespace

bool are_siblings(const Guid& one, const Guid& other) {
  return std::equal(one.begin(), one.begin() + kGuidPrefixBytes, other.begin());
}

struct Participant::Entities {
  fast::DomainParticipant* participant = nullptr;
  fast::Publisher* publisher = nullptr;
  fast::Subscriber* subscriber = nullptr;
  std::map<std::string, fast::Topic*> topics;
  std::vector<std::unique_ptr<Endpoint>> endpoints;

  ~Entities() {
    if (participant == nullptr) return;
    participant->delete_contained_entities();
    fast::DomainParticipantFactory::get_instance()->delete_participant(participant);
  }

  fast::Topic* topic_for(const EndpointSpec& spec) {
    if (participant->find_type(spec.type).empty()) fast::TypeSupport(new RawType(spec.type)).register_type(participant);
    fast::Topic*& topic = topics[spec.topic];
    if (topic == nullptr) topic = required(participant->create_topic(spec.topic, spec.type, {}), spec.topic);
    return topic;
  }

  template <class Kind>
  Kind& add(auto&&... arguments) {
    auto endpoint = std::make_unique<Kind>(std::forward<decltype(arguments)>(arguments)...);
    return static_cast<Kind&>(*endpoints.emplace_back(std::move(endpoint)));
  }
};

Participant::Participant(const Domain& domain) : entities_(std::make_unique<Entities>()) {
  // It would log to the standard output, which is the summary's.
  fast::Log::ClearConsumers();
  fast::DomainParticipantQos qos;
  // ROS takes a participant for one of its own only if it names its security enclave.
  constexpr std::string_view kEnclave = "enclave=/;";
  qos.user_data().setValue({kEnclave.begin(), kEnclave.end()});
  qos.wire_protocol().builtin.readerHistoryMemoryPolicy = qos.wire_protocol().builtin.writerHistoryMemoryPolicy =
      rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
  if (!domain.network) keep_to_loopback(qos, domain.id);
  Entities& all = *entities_;
  all.participant = required(fast::DomainParticipantFactory::get_instance()->create_participant(domain.id, qos),
                             "a participant; its ports may all be taken, so try another ROS_DOMAIN_ID");
  all.publisher = required(all.participant->create_publisher({}), "a publisher");
  all.subscriber = required(all.participant->create_subscriber({}), "a subscriber");
}

Participant::~Participant() = default;

Guid Participant::guid() const { return guid_of(entities_->participant->guid()); }

Writer& Participant::add_writer(const EndpointSpec& spec) {
  return entities_->add<FastWriter>(*entities_->publisher, entities_->topic_for(spec), spec);
}

Endpoint& Participant::add_reader(const EndpointSpec& spec, std::function<void(const Sample&)> on_sample) {
  return entities_->add<FastReader>(*entities_->subscriber, entities_->topic_for(spec), spec, std::move(on_sample));
}

}  // namespace hadley::dds
