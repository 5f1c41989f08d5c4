ralph_layer(run USES host journal plan system)
ralph_embed(run built_in_prompts prompts)
