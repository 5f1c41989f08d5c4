#!/bin/sh
# Stands in for a coding agent: it reads its prompt, and writes an answer that was prepared for the task.
prompt=$(cat)
sleep 0.3

case $RALPH_TASK_ID in
shout)
  cat > lib/shout.sh <<'CODE'
shout() { printf '%s\n' "$1" | tr '[:lower:]' '[:upper:]'; }
CODE
  ;;
slug)
  # It gets this right only when the prompt tells it what the test wanted.
  if printf '%s\n' "$prompt" | grep -q "wanted 'hello-world'"; then
    echo "The test shows that punctuation and repeated spaces must go too."
    cat > lib/slug.sh <<'CODE'
slug() { printf '%s\n' "$1" | tr '[:upper:]' '[:lower:]' | sed -E 's/[^a-z0-9]+/-/g; s/^-|-$//g'; }
CODE
  else
    cat > lib/slug.sh <<'CODE'
slug() { printf '%s\n' "$1" | tr '[:upper:] ' '[:lower:]-'; }
CODE
  fi
  ;;
post_name)
  cat > lib/post_name.sh <<'CODE'
. ./lib/slug.sh
post_name() { printf '%s-%s.md\n' "$1" "$(slug "$2")"; }
CODE
  ;;
esac

echo "Wrote lib/$RALPH_TASK_ID.sh."
echo "RALPH: DONE"
