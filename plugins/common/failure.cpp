#include "failure.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <ctime>

namespace ralph {
namespace {

enum class Cause { unknown, task, login, credit, model, arguments, limit, outage };

struct Wording {
  Cause cause;
  std::vector<std::string_view> phrases;
};

// These override the status: services report an empty account as 400, 403 or 429, and a full context as 400 or 500.
const std::vector<Wording> k_decisive_wordings = {
    {Cause::task, {"prompt is too long", "prompt too long", "context window", "context length"}},
    {Cause::limit, {"usage limit", "hit your limit", "daily quota", "weekly limit", "monthly limit"}},
    {Cause::credit,
     {"credit balance", "out of credits", "paid credits", "insufficient balance", "insufficient_quota",
      "billing details", "package has expired"}},
    {Cause::model, {"unknown model", "model not found", "model_not_found", "does not exist or you do not have access"}},
    {Cause::login, {"api key not valid"}},
};

const std::vector<Wording> k_other_wordings = {
    {Cause::arguments,
     {"unknown option", "unknown argument", "unexpected argument", "unknown configuration field",
      "cannot be used with"}},
    {Cause::login,
     {"not logged in", "login failed", "invalid api key", "incorrect api key", "authentication failed",
      "authentication required", "no authentication", "no auth type", "auth method", "missing environment variable",
      "sign in again", "requires a local model provider"}},
    {Cause::model, {"cannot use this model", "from --model flag is not available"}},
    {Cause::limit, {"rate limit", "too many requests"}},
    {Cause::outage,
     {"overloaded",
      "at capacity",
      "high demand",
      "connection refused",
      "connection failed",
      "connection error",
      "connection reset",
      "cannot connect",
      "could not connect",
      "couldn't connect",
      "unable to connect",
      "econnre",
      "enotfound",
      "etimedout",
      "eai_again",
      "fetch failed",
      "request timed out",
      "error: terminated",
      "stream disconnected",
      "stream ended",
      "failed to get response",
      "no response was returned",
      "no messages returned",
      "empty response"}},
};

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string_view text_after(std::string_view text, std::string_view phrase) {
  const size_t start = text.find(phrase);
  return start == std::string_view::npos ? "" : text.substr(start + phrase.size());
}

template <class Number>
Number take_number(std::string_view& text) {
  Number number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  return number;
}

Cause cause_by_wording(const std::vector<Wording>& wordings, std::string_view message) {
  for (const Wording& wording : wordings) {
    for (const std::string_view phrase : wording.phrases) {
      if (message.find(phrase) != std::string_view::npos) {
        return wording.cause;
      }
    }
  }
  return Cause::unknown;
}

uint64_t status_in(std::string_view message) {
  for (const std::string_view phrase : {"api error: ", "unexpected status ", "last status: "}) {
    std::string_view rest = text_after(message, phrase);
    if (const auto status = take_number<uint64_t>(rest); status != 0) {
      return status;
    }
  }
  return 0;
}

Cause cause_by_status(uint64_t status) {
  switch (status) {
  case 401:
  case 403:
    return Cause::login;
  case 402:
    return Cause::credit;
  case 404:
    return Cause::model;
  case 408:
    return Cause::outage;
  case 429:
    return Cause::limit;
  default:
    return status >= 500 && status < 600 ? Cause::outage : Cause::unknown;
  }
}

Cause cause_of(const Failure& failure) {
  const std::string message = lower_case(failure.message);
  Cause cause = cause_by_wording(k_decisive_wordings, message);
  if (cause == Cause::unknown) {
    cause = cause_by_status(failure.http_status != 0 ? failure.http_status : status_in(message));
  }
  return cause == Cause::unknown ? cause_by_wording(k_other_wordings, message) : cause;
}

// "1.5s", "6m0s", "20 minutes".
int64_t seconds_in(std::string_view text) {
  constexpr double k_longest = 366 * 86400;
  static constexpr std::pair<std::string_view, double> k_units[] = {
      {"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
  double seconds = 0;
  while (!text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0) {
    const auto amount = take_number<double>(text);
    text.remove_prefix(text.starts_with(' ') ? 1 : 0);
    const auto* unit = std::find_if(std::begin(k_units), std::end(k_units),
                                    [&](const auto& candidate) { return text.starts_with(candidate.first); });
    if (unit == std::end(k_units)) {
      break;
    }
    seconds += amount * unit->second;
    text.remove_prefix(std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz "), text.size()));
  }
  return static_cast<int64_t>(std::ceil(std::min(seconds, k_longest)));
}

// "4:00 PM" today, or "Jan 5th, 2027 4:00 PM", in local time. The seconds are not shown, so it is the minute's end.
int64_t local_time_in(const std::string& text, time_t now) {
  for (const char* format :
       {"%I:%M %p", "%b %dst, %Y %I:%M %p", "%b %dnd, %Y %I:%M %p", "%b %drd, %Y %I:%M %p", "%b %dth, %Y %I:%M %p"}) {
    std::tm time{};
    localtime_r(&now, &time);
    if (strptime(text.c_str(), format, &time) != nullptr) {
      time.tm_sec = 0;
      time.tm_isdst = -1;
      return std::mktime(&time) + 60;
    }
  }
  return 0;
}

}  // namespace

int64_t reset_time(std::string_view message, int64_t now) {
  const std::string lower = lower_case(message);
  for (const std::string_view phrase : {"try again in ", "retry in ", "reset after "}) {
    if (const int64_t seconds = seconds_in(text_after(lower, phrase)); seconds > 0) {
      return now + seconds;
    }
  }
  if (std::string_view epoch = text_after(lower, "limit reached|"); !epoch.empty()) {
    return take_number<uint32_t>(epoch);
  }
  return local_time_in(std::string(text_after(lower, "try again at ")), now);
}

Outcome classify(const Failure& failure, std::string_view login) {
  const std::string status = failure.http_status == 0 ? "" : " with status " + std::to_string(failure.http_status);
  const std::string message = failure.message.empty() ? "the agent reported an error" + status : failure.message;
  switch (cause_of(failure)) {
  case Cause::login:
    return Outcome::needs_person(message, std::string(login));
  case Cause::credit:
    return Outcome::needs_person(message, "add credit to the account, or choose another engine with --engine");
  case Cause::model:
    return Outcome::needs_person(message, "choose a model that the account can use with --model");
  case Cause::arguments:
    return Outcome::needs_person(message, "check the arguments after `--`, and that the agent is up to date");
  case Cause::limit:
    return Outcome::limited(message, reset_time(message, std::time(nullptr)));
  case Cause::outage:
    return Outcome::transient(message);
  default:
    return Outcome::failed(message);
  }
}

Outcome classify(const Exit& exit, std::string_view login) {
  const std::string message = "the agent exited with status " + std::to_string(exit.status) + " before it finished"
                              + (exit.errors.empty() ? "" : ": " + exit.errors);
  // Only a program that gave up by itself has put its reason on standard error. Otherwise that holds old warnings.
  const bool gave_up = exit.status > 0 && exit.status < 128;
  return gave_up ? classify(Failure{message}, login) : Outcome::failed(message);
}

}  // namespace ralph
