#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fastcdr/Cdr.h>
#include <fastcdr/exceptions/NotEnoughMemoryException.h>

#include "messages/state.hpp"
#include "ros/fields.hpp"

// Messages to and from little-endian CDR, by their field lists.
namespace hadley::ros::cdr {

using eprosima::fastcdr::Cdr;
using eprosima::fastcdr::FastBuffer;
using eprosima::fastcdr::exception::NotEnoughMemoryException;

#if FASTCDR_VERSION_MAJOR >= 2
inline Cdr stream_on(FastBuffer& buffer) { return {buffer, Cdr::LITTLE_ENDIANNESS, eprosima::fastcdr::DDS_CDR}; }
inline std::size_t length_of(const Cdr& stream) { return stream.get_serialized_data_length(); }
void read_array(Cdr& stream, auto* items, std::size_t count) { stream.deserialize_array(items, count); }
void write_array(Cdr& stream, auto* items, std::size_t count) { stream.serialize_array(items, count); }
#else
inline Cdr stream_on(FastBuffer& buffer) { return {buffer, Cdr::LITTLE_ENDIANNESS, Cdr::DDS_CDR}; }
inline std::size_t length_of(const Cdr& stream) { return stream.getSerializedDataLength(); }
void read_array(Cdr& stream, auto* items, std::size_t count) { stream.deserializeArray(items, count); }
void write_array(Cdr& stream, auto* items, std::size_t count) { stream.serializeArray(items, count); }
#endif

// Writes or reads each field that it is given. One piece of code does both, so the two cannot disagree.
template <bool kReading>
struct Codec {
  static constexpr std::size_t kMaxSequenceBytes = 64 << 20;

  Cdr& stream;
  std::size_t payload_bytes = 0;  // when reading

  void operator()(std::string_view /*name*/, auto&& value) { transfer(value); }

  void transfer(Primitive auto& value) { kReading ? stream >> value : stream << value; }
  // A text ends at a NUL. Fast CDR 2 would throw on one.
  void transfer(const std::string& text) { stream << text.c_str(); }
  void transfer(std::string& text) { kReading ? void(stream >> text) : transfer(std::as_const(text)); }
  void transfer(Nested auto& value) { as_message(value).declare(*this); }
  void transfer(FixedArray auto& items) { transfer_items(items.data(), items.size()); }
  void transfer(Vec3& vector) { transfer_items(vector.data(), 3); }  // the same bytes as its fields, but faster
  template <class Enum>
  void transfer(messages::ByName<Enum>& choice) {
    std::string name(choice.name());
    transfer(name);
    if (kReading) choice.set(name);
  }
  template <class Item>
  void transfer(std::vector<Item>& items) {
    // Never allocate for more items than the payload can hold. A string takes far more in memory than it does there.
    const std::size_t limit =
        std::min(payload_bytes / std::min<std::size_t>(sizeof(Item), 4), kMaxSequenceBytes / sizeof(Item));
    items.resize(transfer_count(items.size(), limit));
    transfer_items(items.data(), items.size());
  }
  template <class Stored, class Item>
  void transfer(messages::Column<Stored, Item>& column) {
    const std::uint32_t count = transfer_count(column.count, column.items.size());
    // A column that an older recording lacks is empty, and must not shorten the others.
    column.count = std::max(column.count, static_cast<int>(count));
    // Fast CDR takes an array several times faster than its items one by one.
    std::array<Stored, std::max(messages::kMaxWheels, messages::kMaxJoints)> values;
    for (std::size_t i = 0; i < count; ++i) values.at(i) = static_cast<Stored>(column.items[i].*column.member);
    transfer_items(values.data(), count);
    for (std::size_t i = 0; kReading && i < count; ++i) column.items[i].*column.member = values[i];
  }

  std::uint32_t transfer_count(std::size_t size, std::size_t limit) {
    auto count = static_cast<std::uint32_t>(size);
    transfer(count);
    if (kReading && count > limit) throw NotEnoughMemoryException("sequence");
    return count;
  }
  template <class Item>
  void transfer_items(Item* items, std::size_t count) {
    if constexpr (std::is_arithmetic_v<Item>) {
      // An empty sequence has no padding.
      if (count > 0) kReading ? read_array(stream, items, count) : write_array(stream, items, count);
    } else {
      for (Item& item : std::span(items, count)) transfer(item);
    }
  }
};

class Writer {
 public:
  // The bytes last until the next call.
  std::span<const std::uint8_t> encode(auto&& message) {
    // Fast CDR steps over padding, which must not keep bytes of the message before.
    std::fill_n(bytes_.begin(), used_, 0);
    for (;;) {
      FastBuffer buffer(reinterpret_cast<char*>(bytes_.data()), bytes_.size());
      Cdr stream = stream_on(buffer);
      try {
        stream.serialize_encapsulation();
        Codec<false>{stream}.transfer(message);
        used_ = length_of(stream);
        return {bytes_.data(), used_};
      } catch (const NotEnoughMemoryException&) {
        bytes_.assign(bytes_.size() * 4, 0);
      }
    }
  }

 private:
  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(4096);
  std::size_t used_ = 0;
};

// False if the payload is not such a message.
[[nodiscard]] bool decode(std::span<const std::uint8_t> payload, auto&& message) {
  // Fast CDR only reads from it.
  FastBuffer buffer(const_cast<char*>(reinterpret_cast<const char*>(payload.data())), payload.size());
  Cdr stream = stream_on(buffer);
  try {
    stream.read_encapsulation();
    Codec<true>{stream, payload.size()}.transfer(message);
    return true;
  } catch (const eprosima::fastcdr::exception::Exception&) {
    return false;
  }
}

}  // namespace hadley::ros::cdr
