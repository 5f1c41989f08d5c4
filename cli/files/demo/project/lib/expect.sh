#!/bin/sh
# expect WANTED COMMAND...: ends the test unless the command prints just that.
expect() {
  wanted=$1
  shift
  got=$("$@")
  [ "$got" = "$wanted" ] || { echo "$*: wanted '$wanted', got '$got'"; exit 1; }
}
