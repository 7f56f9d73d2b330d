# find_package(shaderperm) gives the targets shaderperm::shaderperm (the program) and
# shaderperm::pack (its header), and shaderperm_add_shaders(). See the manual's build-systems.md.
if(CMAKE_VERSION VERSION_LESS 3.20)
  set(shaderperm_FOUND FALSE)
  set(shaderperm_NOT_FOUND_MESSAGE "shaderperm needs CMake 3.20, for dependency files")
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

get_filename_component(_shaderperm_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_shaderperm_prefix "${_shaderperm_prefix}/../../.." ABSOLUTE)
set(shaderperm_DATA_DIR "${_shaderperm_prefix}/share/shaderperm")
if(NOT TARGET shaderperm::shaderperm)
  add_executable(shaderperm::shaderperm IMPORTED)
  # It runs on the machine that builds, whatever that builds for.
  set(_shaderperm_program "${_shaderperm_prefix}/bin/shaderperm")
  if(EXISTS "${_shaderperm_program}.exe")
    string(APPEND _shaderperm_program ".exe")
  endif()
  set_target_properties(shaderperm::shaderperm PROPERTIES IMPORTED_LOCATION "${_shaderperm_program}")
  unset(_shaderperm_program)
  add_library(shaderperm::pack INTERFACE IMPORTED)
  set_target_properties(shaderperm::pack PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_shaderperm_prefix}/include")
endif()
unset(_shaderperm_prefix)

function(shaderperm_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "PACK;EMBED;PER_PERMUTATION" "MANIFEST;OUTPUT_DIRECTORY;HEADER" "TARGETS;OPTIONS")
  if(NOT DEFINED arg_MANIFEST)
    message(FATAL_ERROR "shaderperm_add_shaders(${name}) needs MANIFEST and a file")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "shaderperm_add_shaders(${name}): unexpected ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${name}.shaders")
  endif()
  get_filename_component(manifest "${arg_MANIFEST}" ABSOLUTE)
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(flags "")
  set(byproducts "${folder}/index.json")
  foreach(target IN LISTS arg_TARGETS)
    list(APPEND flags --target "${target}")
    if(arg_PACK)
      list(APPEND byproducts "${folder}/${target}.pack")
    endif()
  endforeach()
  if(DEFINED arg_HEADER)
    list(APPEND flags --header "${arg_HEADER}")
    list(APPEND byproducts "${folder}/${arg_HEADER}")
  endif()
  foreach(switch PACK EMBED PER_PERMUTATION)
    if(arg_${switch})
      string(TOLOWER "--${switch}" flag)
      string(REPLACE "_" "-" flag "${flag}")
      list(APPEND flags "${flag}")
    endif()
  endforeach()

  if(CMAKE_GENERATOR MATCHES "^Visual Studio")
    if(CMAKE_VERSION VERSION_LESS 3.21)
      message(FATAL_ERROR "With Visual Studio, shaderperm needs CMake 3.21, for dependency files")
    endif()
    list(APPEND flags --diagnostics-format msvc)
  endif()

  # Unchanged files keep their times, so only a stamp can show that the step has run.
  set(stamp "${folder}/cmake.stamp")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.shaders.d")
  get_target_property(program shaderperm::shaderperm IMPORTED_LOCATION)
  add_custom_command(
    OUTPUT "${stamp}"
    BYPRODUCTS ${byproducts}
    COMMAND "${program}" build "${manifest}" -o "${folder}" --quiet
      --depfile "${depfile}" --depfile-format cmake --stamp "${stamp}"
      ${flags} ${arg_OPTIONS}
    DEPENDS "${manifest}" "${program}"
    DEPFILE "${depfile}"
    COMMENT "Building shaders ${name}"
    VERBATIM)
  add_custom_target(${name}_build ALL DEPENDS "${stamp}")

  add_library(${name} INTERFACE)
  add_dependencies(${name} ${name}_build)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} INTERFACE shaderperm::pack)
  set_target_properties(${name} PROPERTIES SHADERPERM_OUTPUT_DIRECTORY "${folder}")
endfunction()

cmake_policy(POP)
