find_library(EMBREE_LIBRARY embree3 REQUIRED)
find_library(ERFA_LIBRARY erfa REQUIRED)
# Not in the tick, but each ray is as worth the inlining.
hadley_library(IN_TICK PUBLIC hadley_core hadley_messages hadley_terrain
               PRIVATE ${EMBREE_LIBRARY} ${ERFA_LIBRARY})
