#pragma once

#include <vector>

#include "light/lighting.hpp"
#include "server/service.hpp"
#include "session/rut_mirror.hpp"
#include "terrain/terrain.hpp"

namespace hadley::server {

// Questions about the terrain, asked in JSON and answered in CDR. With none, as in a capture, each is refused.
std::vector<Service> terrain_services(const terrain::Terrain* terrain);
// Those of them whose answers depend on the terrain: its heights and rocks.
std::vector<Service> survey_services(const terrain::Terrain* terrain);
// Where the Sun and the Earth stand, and the shadows of distant ground. Both arguments must outlast the services.
std::vector<Service> light_services(const terrain::Terrain& terrain, const light::Lighting& lighting);
// The mirror must outlast the service.
Service rut_service(const session::RutMirror& mirror);

}  // namespace hadley::server
