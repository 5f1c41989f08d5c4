#!/bin/sh
. ./lib/expect.sh
. ./lib/slug.sh
expect two-words slug 'Two words'
expect hello-world slug ' Hello,  World! '
