# Workers that share this repository's backlog. Before the first run, set in the repository's settings:
#   the variable RALPH_SOURCE, the git URL of ralph's source;
#   the secret ANTHROPIC_API_KEY (or change the agent below);
#   the secret RALPH_TOKEN, a token that may write contents, issues and pull requests. A push that is made with the
#   workflow's own token starts no CI.
name: ralph

on:
  workflow_dispatch:
  schedule:
    - cron: "17 2 * * *"

permissions:
  contents: read

concurrency:
  group: ralph

jobs:
  worker:
    runs-on: ubuntu-24.04
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        worker: [@WORKERS@]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          token: ${{ secrets.RALPH_TOKEN }}
          persist-credentials: false
      - name: Install ralph and the agent
        env:
          RALPH_SOURCE: ${{ vars.RALPH_SOURCE }}
        run: |
          git clone --depth 1 "$RALPH_SOURCE" "$RUNNER_TEMP/ralph"
          "$RUNNER_TEMP/ralph/dev" install "$HOME/.local"
          echo "$HOME/.local/bin" >> "$GITHUB_PATH"
          npm install --global @anthropic-ai/claude-code
      - name: Work
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GH_TOKEN: ${{ secrets.RALPH_TOKEN }}
        run: |
          gh auth setup-git
          git config user.name "ralph"
          git config user.email "ralph@users.noreply.github.com"
          status=0
          ralph --shared@OPTIONS@ --max-time 5h || status=$?
          # 2 is "nothing was open" and 3 is "stopped at a limit".
          [ "$status" -eq 2 ] || [ "$status" -eq 3 ] || exit "$status"
