# find_package(skirmish) gives skirmish::skirmish (shared), skirmish::static and skirmish::plugin.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
if(TARGET skirmish::skirmish)
  return()
endif()
get_filename_component(_skirmish_lib "${CMAKE_CURRENT_LIST_DIR}/../.." REALPATH)
get_filename_component(_skirmish_prefix "${_skirmish_lib}" DIRECTORY)

# The headers alone: a plug-in finds the calls in the program that loads it.
add_library(skirmish::plugin INTERFACE IMPORTED)
set_target_properties(skirmish::plugin PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_skirmish_prefix}/include"
  INTERFACE_COMPILE_OPTIONS -ffp-contract=off)

add_library(skirmish::skirmish SHARED IMPORTED)
set_target_properties(skirmish::skirmish PROPERTIES
  IMPORTED_LOCATION "${_skirmish_lib}/libskirmish.so"
  INTERFACE_LINK_LIBRARIES "skirmish::plugin;cjson;m")

add_library(skirmish::static STATIC IMPORTED)
set_target_properties(skirmish::static PROPERTIES
  IMPORTED_LOCATION "${_skirmish_lib}/libskirmish.a"
  INTERFACE_LINK_LIBRARIES "skirmish::plugin;cjson;xxhash;resolv;m;${CMAKE_DL_LIBS};Threads::Threads")

unset(_skirmish_lib)
unset(_skirmish_prefix)
