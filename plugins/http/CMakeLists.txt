ralph_layer(http USES Ralph::sdk PRIVATE CURL::libcurl)
