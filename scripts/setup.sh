# shellcheck shell=bash
# Sourced by ./run, ./test and pip's build: finds or installs the packages, and builds with them.
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

own_environment=$root/build/env
cmake_options=()

have() { command -v "$1" >/dev/null; }

# Systems that derive from these releases, such as Linux Mint, have their packages too.
has_apt_packages() {
  # shellcheck disable=SC1091
  [[ -r /etc/os-release ]] &&
    (source /etc/os-release && [[ " ${APT_RELEASES[*]} " == *" ${UBUNTU_CODENAME:-${VERSION_CODENAME:-}} "* ]])
}

# Without asking sudo, which on a cluster reports whoever tries it.
is_administrator() {
  ((EUID == 0)) || { have sudo && id -Gn | grep -qwE 'sudo|admin|wheel'; }
}

apt_missing() {
  local installed package
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package; do grep -qxF "installed $package" <<<"$installed" || echo "$package"; done
}

# apt_needs build|test. A Node.js from elsewhere, such as nvm, will do, and may conflict with Debian's.
apt_needs() {
  apt_missing "${APT_BUILD[@]}"
  [[ $1 == build ]] || apt_missing "${APT_TEST[@]}"
  have node && have npm || echo nodejs npm
}

apt_offers() {
  local package wanted=("${APT_BUILD_IF_OFFERED[@]}")
  [[ $1 == build ]] || wanted+=("${APT_TEST_IF_OFFERED[@]}")
  for package in $(apt_missing "${wanted[@]}"); do
    [[ $(LC_ALL=C apt-cache policy "$package") != *Candidate:\ [0-9]* ]] || echo "$package"
  done
}

apt_command() {
  echo "  sudo apt-get update && sudo apt-get install --no-install-recommends $(apt_needs "$1" | xargs) $(apt_offers "$1" | xargs)"
}

apt_install() {
  local missing as_root=()
  [[ -n $(apt_needs "$1") ]] || { is_administrator && [[ -n $(apt_offers "$1") ]]; } || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Some packages are missing, which apt-get will now install."
  "${as_root[@]}" apt-get update -qq
  read -ra missing <<<"$({ apt_needs "$1" && apt_offers "$1"; } | xargs)"
  echo "Installing ${missing[*]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" ||
    { echo "On Ubuntu, see that 'universe' is enabled. Or set HADLEY_PACKAGES=conda, to use conda-forge." && exit 2; }
}

# An active conda environment would slip its own compilers and libraries in among the system's.
use_system() {
  local folder folders kept=
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}"; do [[ -d $folder/../conda-meta ]] || kept+=${kept:+:}$folder; done
  PATH=$kept
  [[ -z ${CONDA_BUILD_SYSROOT:-} ]] || unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_ARGS CMAKE_PREFIX_PATH
  unset CONDA_PREFIX
}

# Found now, before PATH changes. pixi has no command for a plain environment, so it fetches one that has.
conda=()
for tool in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}" pixi; do
  have "$tool" || continue
  conda=("$(command -v "$tool")")
  [[ $tool != pixi ]] || conda+=(exec --channel conda-forge micromamba)
  break
done

# conda_add PREFIX ARGUMENT...
conda_add() {
  local verb=create
  [[ ! -d $1/conda-meta ]] || verb=install
  "${conda[@]}" $verb --yes --quiet --override-channels --channel conda-forge --prefix "$@"
}

system_erfa() {
  [[ ! -e /usr/include/erfa.h ]] || compgen -G '/usr/lib*/liberfa.so' || compgen -G '/usr/lib/*/liberfa.so' || true
}

# conda_missing PREFIX PACKAGE... Not every mirror of conda-forge has ERFA, so the system's will do.
conda_missing() {
  local package
  for package in "${@:2}"; do
    [[ $package != liberfa || -z $(system_erfa) ]] || continue
    compgen -G "$1/conda-meta/${package%%[=>]*}-[0-9]*.json" >/dev/null || echo "$package"
  done
}

conda_install() {
  local missing wanted=("${CONDA_TOOLS[@]}" "${CONDA_LIBRARIES[@]}" "${CONDA_CHOICES[@]}")
  [[ $1 == build ]] || wanted+=("${CONDA_TEST[@]}" "${CONDA_TEST_MODULES[@]}")
  mapfile -t missing < <(conda_missing "$own_environment" "${wanted[@]}")
  ((${#missing[@]})) || return 0
  ((${#conda[@]})) || explain_choices "$1"
  echo "Installing from conda-forge into $own_environment: ${missing[*]}"
  # What has been built so far may be for other versions, and conda's files are too old for Ninja to notice.
  rm -f "$root"/build/{CMakeCache.txt,build.ninja,.ninja_log}
  conda_add "$own_environment" "${missing[@]}"
}

# Its compiler has a C library of its own, so nothing else of the system's may be mixed in.
use_conda() {
  export PATH=$1/bin:$PATH CC=$1/bin/gcc CXX=$1/bin/g++ PKG_CONFIG_LIBDIR=$1/lib/pkgconfig
  cmake_options=(-DCMAKE_PREFIX_PATH="$1" -DCMAKE_IGNORE_PREFIX_PATH='/;/usr;/usr/local'
                 -DPython3_EXECUTABLE="$1/bin/python")
  [[ ! -e $1/include/erfa.h ]] || return 0
  # As flags, which keep the system's folders behind the environment's, also when the program runs.
  export CXXFLAGS="${CXXFLAGS:-} -idirafter /usr/include" LDFLAGS="${LDFLAGS:-} -Wl,--allow-shlib-undefined"
  cmake_options+=(-DERFA_LIBRARY:STRING="-Wl,$(system_erfa | head -n 1)")
}

explain_choices() {
  if has_apt_packages; then
    echo "Some packages are missing, and you cannot use sudo. An administrator can install them:"
    apt_command "$1"
  else
    echo "Hadley uses the system's packages only on Debian 12 and 13 and Ubuntu 24.04."
  fi
  echo "Without root, on any Linux, it takes them from conda-forge. Install micromamba, mamba, conda or pixi, and try again:"
  echo "  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
  echo "To build with libraries that you have installed yourself, set HADLEY_PACKAGES=none."
  exit 2
}

# A build stays with the source that it began with.
choose_source() {
  if [[ -d $own_environment/conda-meta ]]; then
    echo conda
  elif has_apt_packages && { is_administrator || [[ -z $(apt_needs "$1") ]]; }; then
    echo apt
  elif ! has_apt_packages && [[ -f $root/build/build.ninja ]]; then
    echo none
  elif has_apt_packages && have sudo && ((${#conda[@]} == 0)); then
    echo apt
  else
    echo conda
  fi
}

# provide_packages build|test: installs what is missing, and sets this shell up to build with it.
provide_packages() {
  case ${HADLEY_PACKAGES:-$(use_system && choose_source "$1")} in
    apt) use_system; apt_install "$1" ;;
    conda) conda_install "$1"; use_conda "$own_environment" ;;
    none) ;;
    *) echo "HADLEY_PACKAGES must be apt, conda or none." && exit 2 ;;
  esac
}

# configure FOLDER OPTION...
configure() {
  local given
  read -ra given <<<"${CMAKE_ARGS:-}"
  cmake -S "$root" --preset release --log-level=WARNING "${cmake_options[@]}" "${given[@]}" -B "$@"
}

# build FOLDER TARGET... A compiler takes up to 2 GB, which WSL and small computers lack for each core.
build() {
  local jobs
  jobs=$(awk -v cores="$(nproc)" '/^MemAvailable/ { n = int($2 / 2e6); print (n < 1 ? 1 : n < cores ? n : cores) }' /proc/meminfo)
  cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs}" --target "${@:2}"
}

# Puts them in $1/packages, for the system's Python, which has NumPy and all else that they need.
install_test_modules() {
  local names=("${CONDA_TEST_MODULES[@]%%[=>]*}") name
  [[ ${HADLEY_PACKAGES:-} == none || -d $own_environment || -z $(conda_missing "$1/prefix" "${names[@]}") ]] && return 0
  if ((${#conda[@]} == 0)); then
    echo "There is no micromamba, so the tests that need ${names[*]} run only if Python has them."
    return 0
  fi
  echo "Installing ${names[*]} from conda-forge into $1"
  rm -rf "$1"
  MAMBA_COMPILE_PYC=false conda_add "$1/prefix" --no-deps python=3.11 "${CONDA_TEST_MODULES[@]}"
  mkdir "$1/packages"
  for name in "${names[@]}"; do ln -s "../prefix/lib/python3.11/site-packages/${name//-/_}" "$1/packages"; done
}
