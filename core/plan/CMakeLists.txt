ralph_layer(plan USES Ralph::sdk PRIVATE fmt::fmt)
