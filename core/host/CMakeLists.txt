ralph_layer(host USES system PRIVATE Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(host PRIVATE BOOST_DLL_USE_STD_FS)
