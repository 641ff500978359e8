#include "urdf/mesh_file.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <span>

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include "core/file_guard.hpp"
#include "core/files.hpp"

namespace hadley::urdf {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxMeshBytes = 128 << 20;
constexpr std::size_t kMaxColours = 8;

// A mesh can name any path for its materials or buffers, as often as it likes. A pipe would never answer, and opening a
// serial line resets the controller on it.
class PlainFiles : public Assimp::IOSystem {
 public:
  // Assimp opens the mesh itself several times.
  explicit PlainFiles(std::uintmax_t mesh_bytes) : bytes_left_(kMaxMeshBytes + 8 * mesh_bytes) {}

  bool Exists(const char* path) const override {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
  }

  Assimp::IOStream* Open(const char* path, const char* mode) override {
    std::error_code error;
    const std::uintmax_t bytes = fs::file_size(path, error);
    if (error || !Exists(path) || bytes > std::min(bytes_left_, kMaxMeshBytes)) return nullptr;
    bytes_left_ -= bytes;
    core::note_read(path);
    return disk_.Open(path, mode);
  }

  void Close(Assimp::IOStream* file) override { disk_.Close(file); }
  char getOsSeparator() const override { return disk_.getOsSeparator(); }
  bool ComparePaths(const char* one, const char* other) const override { return disk_.ComparePaths(one, other); }

 private:
  Assimp::DefaultIOSystem disk_;
  std::uintmax_t bytes_left_;
};

// Of a node and all below it. A mesh with over two faces for each vertex counts by its faces.
std::size_t placed_vertices(const aiScene& scene, const aiNode& node) {
  std::size_t count = 0;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    count += std::max(scene.mMeshes[index]->mNumVertices, scene.mMeshes[index]->mNumFaces / 2);
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) count += placed_vertices(scene, *child);
  return count;
}

// Empty for the grey that Assimp makes up.
std::string colour_of(const aiMaterial& material) {
  aiColor3D colour;
  aiString name;
  material.Get(AI_MATKEY_NAME, name);
  if (name == aiString(AI_DEFAULT_MATERIAL_NAME) || material.Get(AI_MATKEY_COLOR_DIFFUSE, colour) != AI_SUCCESS) {
    return {};
  }
  return colour_text(colour.r, colour.g, colour.b);
}

// `place` is that of the node's parent.
void add_parts(const aiScene& scene, const aiNode& node, aiMatrix4x4 place, MeshFiles::File& file) {
  place *= node.mTransformation;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    const aiMesh& mesh = *scene.mMeshes[index];
    multibody::Shape part{.kind = multibody::ShapeKind::kMesh,
                          .colour = colour_of(*scene.mMaterials[mesh.mMaterialIndex])};
    for (const aiVector3D& own : std::span(mesh.mVertices, mesh.mNumVertices)) {
      const aiVector3D vertex = place * own;
      part.vertices_m.emplace_back(vertex.x, vertex.y, vertex.z);
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      const auto corner = [&](int i) { return static_cast<int>(face.mIndices[i]); };
      if (face.mNumIndices == 3) part.faces.push_back({corner(0), corner(1), corner(2)});
    }
    if (part.faces.empty()) continue;
    if (place.Determinant() < 0) std::ranges::for_each(part.faces, std::ranges::reverse);
    for (const std::string& name : std::set<std::string>{"", node.mName.C_Str(), mesh.mName.C_Str()}) {
      file.parts_by_name.emplace(name, file.parts.size());
    }
    file.parts.push_back(std::move(part));
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) add_parts(scene, *child, place, file);
}

void merge_by_colour(const multibody::Shape& part, std::vector<multibody::Shape>& pieces) {
  auto piece = std::ranges::find(pieces, part.colour, &multibody::Shape::colour);
  if (piece == pieces.end()) {
    if (pieces.size() < kMaxColours) pieces.push_back({multibody::ShapeKind::kMesh});
    piece = pieces.end() - 1;
    piece->colour = part.colour;
  }
  const int first = static_cast<int>(piece->vertices_m.size());
  piece->vertices_m.insert(piece->vertices_m.end(), part.vertices_m.begin(), part.vertices_m.end());
  for (const auto& [a, b, c] : part.faces) piece->faces.push_back({first + a, first + b, first + c});
}

// With no problem if Assimp may be given the file.
MeshCheck check_mesh(const fs::path& path) {
  const std::string format = core::extension_of(path);
  if (!std::set<std::string>{".stl", ".obj", ".dae", ".glb", ".gltf"}.contains(format)) {
    return {"meshes that are not STL, OBJ, DAE or glTF are left out"};
  }
  if (fs::file_size(path) > kMaxMeshBytes) return {"meshes over 128 MiB are left out"};
  if (format == ".dae") return check_collada(path);
  return format.starts_with(".gl") ? MeshCheck{gltf_problem(path, format == ".glb"), MeshUp::kGltfY} : MeshCheck{};
}

// `vertices` counts those of every file that is kept.
MeshFiles::File read_mesh(const fs::path& path, std::size_t& vertices) {
  core::note_read(path);
  const MeshCheck check = check_mesh(path);
  if (!check.problem.empty()) return {.problem = check.problem};

  Assimp::Importer importer;
  importer.SetIOHandler(new PlainFiles(fs::file_size(path)));  // which it then owns
  // A COLLADA file's unit always counts. Whether its up axis does is settled later.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(path.string(), aiProcess_ValidateDataStructure);
  if (scene == nullptr) return {.problem = kUnreadableMesh};
  const std::size_t placed = placed_vertices(*scene, *scene->mRootNode);
  if (vertices + placed > kMaxMeshVertices) return {.problem = kTooManyVertices};
  vertices += placed;

  MeshFiles::File file{.up = check.up};
  scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  if (scene != nullptr) add_parts(*scene, *scene->mRootNode, {}, file);
  if (file.parts.empty()) file.problem = kUnreadableMesh;
  return file;
}

// Windows does not tell wheel.STL from wheel.stl.
std::optional<fs::path> file_at(const fs::path& place) {
  const std::string lower = core::extension_of(place);
  std::string upper = lower;
  std::ranges::transform(upper, upper.begin(), [](unsigned char letter) { return std::toupper(letter); });
  for (const fs::path& spelt :
       {place, fs::path(place).replace_extension(lower), fs::path(place).replace_extension(upper)}) {
    if (std::error_code ignored; fs::is_regular_file(spelt, ignored)) return spelt;
  }
  return std::nullopt;
}

}  // namespace

std::string colour_text(float red, float green, float blue) {
  const auto level = [](float share) { return share > 0 ? std::lround(255 * std::min(share, 1.0F)) : 0; };
  return fmt::format("#{:02x}{:02x}{:02x}", level(red), level(green), level(blue));
}

const MeshFiles::File* MeshFiles::open(const std::string& address) {
  for (const fs::path& place : resources_.places_of_mesh(address)) {
    const std::optional<fs::path> path = file_at(place);
    if (!path) continue;
    const auto [entry, is_new] = opened_.try_emplace(fs::canonical(*path));
    if (is_new) entry->second = read_mesh(*path, read_vertices_);
    return &entry->second;
  }
  return nullptr;
}

LoadedMesh MeshFiles::load(const std::string& address, const std::string& submesh) {
  if (vertices_ > kMaxMeshVertices) return {.problem = kTooManyVertices};
  const File* file = open(address);
  if (file == nullptr) {
    LoadedMesh absent{.problem = "meshes were not found, so plain shapes stand in; try --package-path FOLDER"};
    std::vector<fs::path> tried = resources_.places_of_mesh(address);
    const bool is_first = missing_folders_.insert(address.substr(0, address.rfind('/') + 1)).second;
    if (is_first || tried.size() == 1) absent.tried = std::move(tried);
    return absent;
  }
  if (!file->problem.empty()) return {.problem = file->problem};
  LoadedMesh mesh{.up = file->up, .problem = "meshes that lack the <submesh> that is named are left out"};
  for (auto [entry, end] = file->parts_by_name.equal_range(submesh); entry != end; ++entry) {
    const multibody::Shape& part = file->parts[entry->second];
    vertices_ += std::max(part.vertices_m.size(), part.faces.size() / 2);
    merge_by_colour(part, mesh.pieces);
  }
  return mesh;
}

}  // namespace hadley::urdf
