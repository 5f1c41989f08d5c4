cmake_minimum_required(VERSION 3.25)
project(ralph-notifier-my_plugin LANGUAGES C)

find_package(Ralph REQUIRED)
ralph_add_plugin(notifier my_plugin SOURCES notifier.c)
