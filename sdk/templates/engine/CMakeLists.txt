cmake_minimum_required(VERSION 3.25)
project(ralph-engine-my_plugin LANGUAGES CXX)

find_package(Ralph REQUIRED)
ralph_add_plugin(engine my_plugin SOURCES engine.cpp)
