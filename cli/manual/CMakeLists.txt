# A program that only the build runs. It writes the man page and the completions from the tables that `ralph help` reads.
add_executable(write_manual completions.cpp main.cpp man_page.cpp)
target_link_libraries(write_manual PRIVATE cli)

set(share ${PROJECT_BINARY_DIR}/share)
set(outputs man/man1/ralph.1 bash-completion/completions/ralph zsh/site-functions/_ralph
            fish/vendor_completions.d/ralph.fish)
list(TRANSFORM outputs PREPEND ${share}/)
file(GLOB templates CONFIGURE_DEPENDS files/*)
add_custom_command(OUTPUT ${outputs} COMMAND write_manual ${CMAKE_CURRENT_SOURCE_DIR}/files ${share}
                   DEPENDS write_manual ${templates} COMMENT "Writing the man page and the completions" VERBATIM)
add_custom_target(manual DEPENDS ${outputs})
install(DIRECTORY ${share}/ DESTINATION share)
