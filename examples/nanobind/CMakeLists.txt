cmake_minimum_required(VERSION 3.18)
project(library CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_program(PASSMILL passmill REQUIRED)

set(SPEC ${CMAKE_CURRENT_SOURCE_DIR}/../library.ds)
add_custom_command(
  OUTPUT library.h library.cpp library.pyi
  COMMAND ${PASSMILL} ${SPEC} --backend nanobind --output library.h
  DEPENDS ${SPEC}
  VERBATIM)

# The data structure is in the module, so it is optimized for speed and not for size.
nanobind_add_module(library NOMINSIZE ${CMAKE_CURRENT_BINARY_DIR}/library.cpp)
install(TARGETS library LIBRARY DESTINATION .)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/library.pyi DESTINATION .)
