# Settings for ralph in this project. `ralph help settings` lists them all; options on the command line win.

# The commands that must pass before a task lands.
# {{found}}:
# checks:
{{checks}}

# The agent. By default it is the first one installed.
# engine: claude
# model: sonnet

# Several agents at once, each in a worktree. `setup` installs dependencies there.
# parallel: true
# max_parallel: 3
# setup: {{setup}}

# Limits.
# max_retries: 2
# max_cost: 20
# max_time: 8h

# Paths that agents may not change.
# protect: [migrations/, "*.lock"]
