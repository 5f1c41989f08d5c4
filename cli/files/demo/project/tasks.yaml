description: >
  A library of text functions for POSIX sh. Each function is in lib/NAME.sh, and has its test in tests/NAME.sh.
qualityGates:
  - for file in lib/*.sh; do sh -n "$file" || exit 1; done
tasks:
  - id: shout
    title: Add shout, which prints its argument in capitals
    verify: sh tests/shout.sh
    completed: false
  - id: slug
    title: Add slug, which turns a title into lower-case words joined by hyphens
    verify: sh tests/slug.sh
    completed: false
  - id: post_name
    title: Add post_name, which makes a file name of a date and a title
    depends_on: [slug]
    verify: sh tests/post_name.sh
    completed: false
