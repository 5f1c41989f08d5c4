ralph_layer(acp USES common)
