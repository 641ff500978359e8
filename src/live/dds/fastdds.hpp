#pragma once

// The names that differ between Fast DDS 2 and 3. Only this room's own sources include it.
#if __has_include(<fastdds/rtps/transport/ChainingTransport.hpp>)
#define HADLEY_FASTDDS_3
#include <fastdds/rtps/common/WriteParams.hpp>
#include <fastdds/rtps/transport/ChainingTransport.hpp>
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.hpp>
#else
#include <fastdds/rtps/transport/ChainingTransport.h>
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#endif

#include <fastdds/dds/domain/qos/DomainParticipantQos.hpp>
#include <fastdds/rtps/common/LocatorList.hpp>

namespace hadley::dds {

namespace fast {
using namespace eprosima::fastdds::dds;
}

namespace rtps {
using namespace eprosima::fastdds::rtps;
using eprosima::fastdds::rtps::LocatorsIterator;
#ifndef HADLEY_FASTDDS_3
using namespace eprosima::fastrtps::rtps;
#endif
}  // namespace rtps

// Has a participant listen and send on loopback alone, without multicast, and yet find every ROS node of this computer.
void keep_to_loopback(fast::DomainParticipantQos& qos, int domain);

}  // namespace hadley::dds
