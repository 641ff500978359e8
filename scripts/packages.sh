# shellcheck shell=bash
# Sourced by ./run and ./test: the Debian 12 packages that each needs, and how to install them.

# shellcheck disable=SC2034
BUILD_PACKAGES=(
  g++ cmake ninja-build pkgconf ca-certificates
  libeigen3-dev libfmt-dev libtomlplusplus-dev nlohmann-json3-dev libcli11-dev libutfcpp-dev
  libgdal-dev libproj-dev libpugixml-dev libcurl4-openssl-dev
  libmujoco-dev libhwy-dev liburdfdom-dev libsdformat-dev libassimp-dev libmeshoptimizer-dev
  libzstd-dev liblz4-dev libzip-dev libsqlite3-dev libdeflate-dev libpng-dev libfastcdr-dev
  libboost-dev libfastrtps-dev libssl-dev
  libnlopt-dev libembree-dev liberfa-dev libopencv-calib3d-dev
  libsdl2-dev libsndfile1-dev libsoxr-dev libpocketsphinx-dev libsphinxbase-dev pocketsphinx-en-us
  pybind11-dev python3-dev python3-numpy
)
# shellcheck disable=SC2034
TEST_PACKAGES=(
  libgtest-dev libgmock-dev librapidcheck-dev python3 git
  clang-tidy-22 clang-format-19 flake8 mypy shellcheck
  cyclonedds-dev cyclonedds-tools chromium flite python3-distributed python3-websocket python3-cloudpickle python3-typing-extensions
  python3-ruamel.yaml python3-lz4 python3-zstandard
)

is_debian_12() {
  # shellcheck disable=SC1091
  [[ -r /etc/os-release ]] && (. /etc/os-release && [[ ${ID:-} == debian && ${VERSION_ID:-} == 12 ]])
}

# A Node.js from elsewhere, such as nvm, will do, and may conflict with Debian's.
node_packages() {
  command -v npm >/dev/null || echo nodejs npm
}

list_packages() {
  echo "Hadley installs what it needs only on Debian 12. Here, install your system's equivalents of:"
  echo "  $* nodejs npm" | fold -s -w 100
}

install_packages() {
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@" $(node_packages); do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run this, then try again:"
      echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
      return 2
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Debian 12 has no Gymnasium or rosbags, so they come from conda-forge into $1/packages. They are pure Python, and take
# NumPy and the rest from Debian.
install_gymnasium() {
  [[ -d $1/packages/gymnasium && -d $1/packages/rosbags ]] && return 0
  if ! command -v micromamba >/dev/null; then
    echo "There is no micromamba, so the tests that need Gymnasium or rosbags run only if /usr/bin/python3 has it."
    return 0
  fi
  echo "Installing Gymnasium and rosbags from conda-forge into $1"
  rm -rf "$1"
  micromamba create --yes --quiet --prefix "$PWD/$1/prefix" --override-channels --channel conda-forge --no-deps --no-pyc \
    python=3.11 "gymnasium>=1.1,<2" farama-notifications "rosbags>=0.11,<0.12"
  mkdir "$1/packages"
  mv "$1"/prefix/lib/python3.11/site-packages/{farama_notifications,gymnasium,rosbags} "$1/packages"
  rm -rf "$1/prefix"
}
