# The file itself, since the Python package takes a copy.
find_library(GDAL_LIBRARY gdal REQUIRED)
find_package(GDAL REQUIRED)
find_library(PROJ_LIBRARY proj REQUIRED)
find_package(pugixml REQUIRED)
find_package(CURL REQUIRED)
find_library(SQLITE_LIBRARY sqlite3 REQUIRED)
hadley_library(PUBLIC hadley_terrain PRIVATE GDAL::GDAL ${PROJ_LIBRARY} pugixml::pugixml CURL::libcurl ${SQLITE_LIBRARY})
