#!/bin/sh
. ./lib/expect.sh
. ./lib/post_name.sh
expect 2027-01-02-first-post.md post_name 2027-01-02 'First post!'
