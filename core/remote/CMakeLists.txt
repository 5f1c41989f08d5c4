ralph_layer(remote USES run)
