ralph_layer(ollama USES common http)
