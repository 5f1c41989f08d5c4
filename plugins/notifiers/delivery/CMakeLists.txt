ralph_layer(delivery USES common http)
