# rattler-build build --recipe conda --channel conda-forge
package:
  name: hadley
  version: 0.2.0

source:
  path: ..

build:
  script:
    env:
      HADLEY_PACKAGES: none
    content: $PYTHON -m pip install . --no-deps --verbose

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake
    - ninja
    - nodejs
    - patchelf
    - pkg-config
  host:
    - python
    - pip
    - eigen 3.4.*
    - fmt
    - tomlplusplus
    - nlohmann_json
    - cli11
    - utfcpp
    - libgdal-core
    - proj
    - pugixml
    - libcurl
    - libmujoco
    - libhwy
    - urdfdom
    - assimp
    - meshoptimizer
    - zstd
    - lz4-c
    - libzip
    - sqlite >=3.40
    - libdeflate
    - libpng
    - zlib
    - fast-cdr
    - libboost-headers
    - nlopt
    - embree
    - liberfa
    - libopencv 4.*
    - sdl2
    - libsndfile
    - soxr
    - pybind11
    - numpy
  run:
    - python
    - numpy
    # The Python package holds copies of these two, which need the very libraries that the originals do.
    - ${{ pin_compatible('libgdal-core', exact=True) }}
    - ${{ pin_compatible('libmujoco', exact=True) }}
    - sqlite >=3.40
    # It does not say that its users need it.
    - ${{ pin_compatible('meshoptimizer', upper_bound='x.x') }}

tests:
  - script:
      - hadley run flat --set duration_s=1
      - python -c "import hadley; hadley.Simulation('lidar').step(1)"

about:
  summary: A real-time lunar driving simulator
  license: Apache-2.0
  license_file: LICENSE
