// Text on its way to GitHub and back.
#pragma once

#include "source_common/text.hpp"

namespace ralph::github {

using namespace sources;

// GitHub takes 65,536 characters; the rest is room for what ralph adds.
constexpr size_t k_longest_text = 60000;

std::string lower_case(std::string_view text);

// Logins, labels and repositories are the same in any case.
bool same_name(std::string_view left, std::string_view right);
bool has_name(const Strings& names, std::string_view name);

// For one part of an address.
std::string percent_encoded(std::string_view text);

// Markdown that looks the same, but mentions nobody and closes no issue. It is cut to `limit` bytes, or a little more.
std::string inert(std::string_view text, size_t limit = k_longest_text);

// Undoes `inert`, and drops carriage returns.
std::string restored(std::string_view text);

// What a reader of the rendered text is not shown is left out.
std::string without_html_comments(std::string_view text);

// A short digest that is the same on every machine. It tells versions apart, and is no defence against forgery.
std::string digest(std::string_view text);

// With the blank ones, and without their ends.
std::vector<std::string_view> lines_of(std::string_view text);

// The number that the text starts with, or 0.
uint64_t leading_number(std::string_view text);

}  // namespace ralph::github
