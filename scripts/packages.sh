# shellcheck shell=bash disable=SC2034
# The packages that Hadley needs, by source. scripts/setup.sh installs them.

# Debian 12, Debian 13 and Ubuntu 24.04.
APT_RELEASES=(bookworm trixie noble)
APT_BUILD=(
  g++ cmake ninja-build pkgconf patchelf ca-certificates
  libeigen3-dev libfmt-dev libtomlplusplus-dev nlohmann-json3-dev libcli11-dev libutfcpp-dev
  libgdal-dev libproj-dev libpugixml-dev libcurl4-openssl-dev
  libmujoco-dev libhwy-dev liburdfdom-dev libassimp-dev libmeshoptimizer-dev
  libzstd-dev liblz4-dev libzip-dev libsqlite3-dev libdeflate-dev libpng-dev libfastcdr-dev
  libboost-dev
  libnlopt-dev libembree-dev liberfa-dev libopencv-calib3d-dev
  libsdl2-dev libsndfile1-dev libsoxr-dev
  pybind11-dev python3-dev python3-numpy
)
APT_TEST=(
  libgtest-dev libgmock-dev librapidcheck-dev python3 git
  flake8 mypy shellcheck flite
  python3-distributed python3-websocket python3-cloudpickle python3-typing-extensions python3-gdal python3-venv
  python3-ruamel.yaml python3-lz4 python3-zstandard
)
# These are installed where the release has them.
APT_BUILD_IF_OFFERED=(
  libpocketsphinx-dev libsphinxbase-dev pocketsphinx-en-us # voice
  libfastrtps-dev libssl-dev                               # ROS
)
APT_TEST_IF_OFFERED=(clang-tidy-22 clang-format-19 chromium cyclonedds-dev cyclonedds-tools)

# conda-forge. conda/recipe.yaml has the same libraries. A sysroot of 2.28 runs on a cluster's RHEL 8.
CONDA_TOOLS=(gxx=14 "sysroot_linux-$(uname -m | sed s/x86_//)=2.28" binutils cmake ninja pkg-config patchelf nodejs)
CONDA_LIBRARIES=(
  eigen=3.4 fmt tomlplusplus nlohmann_json cli11 utfcpp
  libgdal-core proj pugixml libcurl
  libmujoco libhwy urdfdom assimp meshoptimizer
  zstd lz4-c libzip libdeflate libpng zlib fast-cdr
  "sqlite>=3.40" # an older one, which PROJ allows, would overwrite libsqlite's files
  libboost-headers
  nlopt embree liberfa libopencv=4
  sdl2 libsndfile soxr
  pybind11 numpy
)
# Only for the environment that ./run makes. One of the user's own keeps its Python, and any build of OpenCV.
CONDA_CHOICES=(python=3.13 "libopencv=4.*=headless*")
CONDA_TEST=(
  gtest gmock rapidcheck git pip
  flake8 mypy shellcheck flite
  distributed websocket-client gdal mujoco-python
)
# Debian lacks these, so its tests take them from conda-forge too. They are pure Python.
CONDA_TEST_MODULES=("gymnasium>=1.1,<2" farama-notifications "rosbags>=0.11,<0.12")
