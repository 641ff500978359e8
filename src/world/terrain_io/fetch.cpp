#include "terrain_io/fetch.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <curl/curl.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "terrain_io/load.hpp"

namespace hadley::terrain_io {
namespace {

struct Product {
  std::string_view archive, folder, file;
};

struct Site {
  std::string_view name, title;
  Product map, surround;
  std::string_view daytime_utc;
};

constexpr std::string_view kLrocArchive = "https://pds.lroc.im-ldi.com/data/LRO-L-LROC-5-RDR-V1.0/LROLRC_2001/DATA/SDP";
constexpr std::string_view kLolaArchive = "https://pgda.gsfc.nasa.gov/data";
constexpr Product kNorthEastTile{kLrocArchive, "WAC_GLD100", "WAC_GLD100_E300N0450_256P.IMG"};
constexpr std::array<Site, 3> kSites{{
    {"apollo15", "Apollo 15", {kLrocArchive, "NAC_DTM/APOLLO15", "NAC_DTM_APOLLO15.TIF"}, kNorthEastTile},
    {"apollo17", "Apollo 17", {kLrocArchive, "NAC_DTM/APOLLO17", "NAC_DTM_APOLLO17.TIF"}, kNorthEastTile},
    {"south-pole",
     "South pole",
     {kLolaArchive, "LOLA_5mpp/Site01", "Site01_final_adj_5mpp_surf.tif"},
     {kLolaArchive, "LOLA_20mpp", "LDEM_80S_80MPP_ADJ.TIF"},
     "2027-10-19T00:00:00Z"},
}};

constexpr curl_off_t kMostFetchedBytes = curl_off_t{2} << 30;
constexpr long kTimeout_s = 30;

const Site* find_site(const std::string& name) {
  const auto letters = [](std::string_view text) {
    std::string kept = core::lower_case(text);
    std::erase_if(kept, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
    return kept;
  };
  for (const Site& site : kSites) {
    if (letters(site.name) == letters(name)) return &site;
  }
  return nullptr;
}

std::filesystem::path users_cache() { return core::user_folder("XDG_CACHE_HOME", ".cache"); }

struct Transfer {
  std::FILE* file;
  curl_off_t start_bytes = 0;
  std::optional<core::Progress> progress;  // once the size is known
  long status = 0;
  std::array<char, CURL_ERROR_SIZE> error{};

  static int report(void* self, curl_off_t total, curl_off_t done, curl_off_t /*to_send*/, curl_off_t /*sent*/) {
    auto& transfer = *static_cast<Transfer*>(self);
    const curl_off_t start = transfer.start_bytes;
    const auto megabytes = [&](curl_off_t more) { return static_cast<double>(start + more) / 1e6; };
    if (!transfer.progress && done > 0) transfer.progress.emplace("Fetching", megabytes(total), "MB", megabytes(0));
    if (transfer.progress) transfer.progress->set(megabytes(done));
    return start + done > kMostFetchedBytes ? 1 : 0;
  }

  // Appends the rest of `url` to the file.
  CURLcode run(const std::string& url) {
    start_bytes = lseek(fileno(file), 0, SEEK_END);
    progress.reset();
    const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(curl.get(), option, value); };
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_USERAGENT, "hadley");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 5L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_CONNECTTIMEOUT, kTimeout_s);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, kTimeout_s);
    set(CURLOPT_MAXFILESIZE_LARGE, kMostFetchedBytes);
    set(CURLOPT_RESUME_FROM_LARGE, start_bytes);
    set(CURLOPT_WRITEDATA, file);
    set(CURLOPT_ERRORBUFFER, error.data());
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, &report);
    set(CURLOPT_XFERINFODATA, this);
    const CURLcode result = curl_easy_perform(curl.get());
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
    return std::fflush(file) == 0 ? result : CURLE_WRITE_ERROR;
  }
};

void download(const std::string& url, std::FILE* file) {
  constexpr long kPartialContent = 206, kWholeContent = 200, kRangeNotSatisfiable = 416;
  Transfer transfer{file};
  CURLcode result = transfer.run(url);
  // Only 206 is the rest of what we have. Otherwise, start again.
  const bool cannot_resume = transfer.status == kWholeContent || transfer.status == kRangeNotSatisfiable ||
                             (transfer.status == kPartialContent && result == CURLE_RANGE_ERROR);
  if (transfer.start_bytes > 0 && cannot_resume && ftruncate(fileno(file), 0) == 0) result = transfer.run(url);
  if (result != CURLE_OK) {
    throw core::RunError("cannot fetch {}: {}; run the command again to resume, or give --mirror", url,
                         transfer.error[0] != 0 ? transfer.error.data() : curl_easy_strerror(result));
  }
}

// Empty unless the whole of it is there.
std::filesystem::path cached(const Product& product, const std::filesystem::path& cache) {
  const std::filesystem::path path = std::filesystem::absolute(cache) / product.file;
  std::error_code ignored;
  return std::filesystem::exists(path, ignored) ? path : "";
}

FetchedSite fetched_of(const Site& site, const std::filesystem::path& cache) {
  return {std::string(site.name), std::string(site.title), cached(site.map, cache), cached(site.surround, cache),
          std::string(site.daytime_utc)};
}

void fetch_product(const Product& product, const std::filesystem::path& cache, const std::string& mirror) {
  const std::string folder = mirror.empty() ? fmt::format("{}/{}", product.archive, product.folder) : mirror;
  if (!folder.starts_with("http://") && !folder.starts_with("https://")) {
    throw core::InputError("--mirror {}: it is not a web address; start it with https:// or http://", folder);
  }
  const std::string url = fmt::format("{}{}{}", folder, folder.ends_with('/') ? "" : "/", product.file);
  if (!cached(product, cache).empty()) return;
  const std::filesystem::path path = cache / product.file;

  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  const std::filesystem::path partial = path.string() + ".part";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(partial.c_str(), "abe"), std::fclose);
  if (!file) {
    throw core::InputError("cannot write {}: {}; give another --cache", partial.string(), std::strerror(errno));
  }
  if (flock(fileno(file.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw core::RunError("{} is being fetched by another process; wait for it", product.file);
  }
  download(url, file.get());
  try {
    inspect_dem({.path = partial});
  } catch (const core::InputError& error) {
    std::filesystem::remove(partial);
    throw core::RunError("{} did not send a whole DEM, so it was thrown away: {}", url, error.what());
  }
  std::filesystem::rename(partial, path);
  core::inform(fmt::format("Fetched 100 % of {}, {:.1f} MB", product.file,
                           static_cast<double>(std::filesystem::file_size(path)) / 1e6));
}

}  // namespace

std::vector<std::string> site_names() {
  std::vector<std::string> names;
  std::ranges::transform(kSites, std::back_inserter(names), [](const Site& site) { return std::string(site.name); });
  return names;
}

FetchedSite fetch_site(const std::string& name, const FetchOptions& options) {
  const Site* found = find_site(name);
  if (found == nullptr)
    throw core::InputError("there is no site \"{}\"; give {}", name, core::list_choices(site_names()));
  const Site& site = *found;
  const std::filesystem::path cache = options.cache.empty() ? users_cache() : options.cache;
  if (cache.empty()) throw core::InputError("there is no home folder for the cache; give --cache DIR");
  fetch_product(site.map, cache, options.mirror);
  try {
    fetch_product(site.surround, cache, options.mirror);
  } catch (const core::RunError& error) {
    core::warn(fmt::format("{} has no surround yet, so its far horizon is unknown: {}", site.name, error.what()));
  }
  return fetched_of(site, cache);
}

std::vector<FetchedSite> fetched_sites() {
  const std::filesystem::path cache = users_cache();
  std::vector<FetchedSite> sites;
  for (const Site& site : kSites) {
    if (!cache.empty() && !cached(site.map, cache).empty()) sites.push_back(fetched_of(site, cache));
  }
  return sites;
}

std::optional<FetchedSite> site_named(const std::string& dem) {
  const Site* site = find_site(dem);
  if (std::error_code ignored; site == nullptr || std::filesystem::is_regular_file(dem, ignored)) return std::nullopt;
  for (FetchedSite& fetched : fetched_sites()) {
    if (fetched.name == site->name) return std::move(fetched);
  }
  throw core::InputError("the site {0} is not in the cache; run hadley terrain fetch {0}, or give the path of its DEM",
                         site->name);
}

}  // namespace hadley::terrain_io
