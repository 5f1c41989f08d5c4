cmake_minimum_required(VERSION 3.25)
project(ralph-cost-my_plugin LANGUAGES CXX)

find_package(Ralph REQUIRED)
ralph_add_plugin(cost my_plugin SOURCES cost.cpp)
