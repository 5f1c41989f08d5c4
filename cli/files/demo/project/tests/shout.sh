#!/bin/sh
. ./lib/expect.sh
. ./lib/shout.sh
expect 'HELLO, WORLD' shout 'Hello, world'
