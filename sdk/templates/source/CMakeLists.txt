cmake_minimum_required(VERSION 3.25)
project(ralph-source-my_plugin LANGUAGES CXX)

find_package(Ralph REQUIRED)
ralph_add_plugin(source my_plugin SOURCES source.cpp)
