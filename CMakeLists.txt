cmake_minimum_required(VERSION 3.25)
project(ralph VERSION 0.2.0 LANGUAGES C CXX DESCRIPTION "Works through a backlog with a fresh coding agent for each task")

option(RALPH_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON) # For the linter, and the test of the layering.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # When optimising, g++ 12 gives these for correct uses of std::string.
  add_compile_options(-Wno-array-bounds -Wno-restrict -Wno-stringop-overread)
endif()
add_compile_definitions(RALPH_VERSION="${PROJECT_VERSION}")
add_link_options(LINKER:--as-needed)

# The build folder has the layout of an installation, so the program finds its parts in one way.
set(RALPH_LIBRARY_DIR lib/ralph)
set(RALPH_PLUGIN_DIR ${RALPH_LIBRARY_DIR}/plugins)

include(third_party/dependencies.cmake)

# Reading these takes a third of the time of a typical source file.
file(CONFIGURE OUTPUT standard_headers.cpp CONTENT "")
add_library(standard_headers OBJECT ${PROJECT_BINARY_DIR}/standard_headers.cpp)
target_precompile_headers(standard_headers PRIVATE <algorithm> <array> <chrono> <condition_variable> <deque> <filesystem>
                          <functional> <list> <map> <memory> <mutex> <optional> <set> <span> <string> <thread>
                          <unordered_map> <variant> <vector>)

# ralph_layer(NAME [USES target...] [PRIVATE target...] [EXCEPT folder...])
#
# The static library of the current folder. Its headers are included as "NAME/file.hpp", through a link that only
# its users can see: an include against the layering does not compile.
function(ralph_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE;EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources main.cpp)
  foreach(folder IN LISTS arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
  endforeach()
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} SYMBOLIC)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
  target_precompile_headers(${name} REUSE_FROM standard_headers)
endfunction()

# ralph_bundle_plugin(KIND NAME [LIBRARIES target...]): a plugin of the current folder's sources that ships with ralph.
add_custom_target(plugins)
function(ralph_bundle_plugin kind name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  ralph_add_plugin(${kind} ${name} SOURCES ${sources} ${ARGN})
  set_target_properties(ralph-${kind}-${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                         ${PROJECT_BINARY_DIR}/${RALPH_PLUGIN_DIR})
  add_dependencies(plugins ralph-${kind}-${name})
  install(TARGETS ralph-${kind}-${name} DESTINATION ${RALPH_PLUGIN_DIR})
endfunction()

# ralph_embed(TARGET FUNCTION FOLDER)
#
# Builds the text files below FOLDER into the target, as
# `const std::map<std::string_view, std::string_view>& ralph::FUNCTION()`, by their relative paths.
function(ralph_embed target function folder)
  cmake_path(ABSOLUTE_PATH folder)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  set(entries "")
  foreach(name IN LISTS names)
    file(READ ${folder}/${name} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
  endforeach()
  file(CONFIGURE OUTPUT embedded_${function}.cpp @ONLY CONTENT [[
#include <map>
#include <string_view>
namespace ralph {
const std::map<std::string_view, std::string_view>& @function@() {
  static const std::map<std::string_view, std::string_view> files{
@entries@};
  return files;
}
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
endfunction()

# ralph_add_folders(PATTERN...): adds each matching folder that has a CMakeLists.txt.
function(ralph_add_folders)
  list(TRANSFORM ARGN APPEND /CMakeLists.txt)
  file(GLOB lists CONFIGURE_DEPENDS ${ARGN})
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

add_subdirectory(sdk)
ralph_add_folders(core/* cli sources/* plugins/* plugins/*/*)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/ralph)
install(DIRECTORY docs DESTINATION share/doc/ralph)
install(FILES third_party/README.md DESTINATION share/doc/ralph/third_party)
include(third_party/packaging.cmake)

if(RALPH_TESTS)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
