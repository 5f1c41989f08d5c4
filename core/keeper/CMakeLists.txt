# It starts once for every process that ralph runs, so it loads no library.
add_executable(ralph-keeper keeper.cpp)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(ralph-keeper PRIVATE -static LINKER:--gc-sections)
endif()
set_target_properties(ralph-keeper PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RALPH_LIBRARY_DIR})
install(TARGETS ralph-keeper DESTINATION ${RALPH_LIBRARY_DIR})
