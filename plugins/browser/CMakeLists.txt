# Plain files: building needs neither Node nor the network. The server fetches playwright-core when it is first used.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} package*.json server/*.js)
foreach(file IN LISTS files)
  set(destination ${RALPH_LIBRARY_DIR}/browser/${file})
  configure_file(${file} ${PROJECT_BINARY_DIR}/${destination} COPYONLY)
  cmake_path(GET destination PARENT_PATH folder)
  install(FILES ${file} DESTINATION ${folder})
endforeach()
