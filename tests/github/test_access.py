"""Servers, tokens, limits and faults."""

import time

from hub import TOKEN
from wire import Response, refusal
from world import PluginError, State, World


class Tokens(World):
    """Where no address is set, only `serves` is called, which uses no network."""

    def serves(self, remote: str, **variables: str) -> str:
        usual = self.environment
        self.environment = {name: value for name, value in usual.items() if name != "GH_TOKEN"} | variables
        try:
            return str(self.plugin(api_url="", remote=remote).call("serves") or "yes")
        except PluginError as error:
            return str(error)
        finally:
            self.environment = usual

    def test_forms_of_remote(self) -> None:
        for remote in ("https://user:secret@GitHub.com/acme/shop.git/", "git@github.com:acme/shop",
                       "ssh://git@ssh.github.com:443/acme/shop.git"):
            self.assertEqual(self.serves(remote, GITHUB_TOKEN="x"), "yes")
        self.assertIn("no git remote", self.serves("", GH_TOKEN="x"))
        for remote in ("/srv/acme/shop.git", "work:acme/shop", "https://github.com/acme/.."):
            self.assertIn("not a GitHub repository", self.serves(remote, GH_TOKEN="x"))
        self.assertEqual(self.serves("work:acme/shop", GH_TOKEN="x", GH_HOST="github.com"), "yes")

    def test_a_host_that_only_the_remote_names_gets_only_its_own_login(self) -> None:
        tokens = {name: "x" for name in ("GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")}
        self.script(self.bin / "gh", '[ "$4" = known.example ] && echo login || echo "$GH_ENTERPRISE_TOKEN$GH_TOKEN"')
        for host in ("other.example", "github.com.example", "tenant.ghe.com.example"):
            self.assertIn(f"no token for {host}", self.serves(f"https://{host}/acme/shop", **tokens))
        self.assertEqual(self.serves("git@known.example:acme/shop"), "yes")

    def test_enterprise_and_public_tokens_stay_apart(self) -> None:
        remote = "git@corp.example:acme/shop"
        self.assertIn("no token", self.serves(remote, GH_HOST="corp.example", GH_TOKEN="x"))
        self.assertEqual(self.serves(remote, GH_HOST="corp.example", GH_ENTERPRISE_TOKEN="x"), "yes")
        self.assertEqual(self.serves(remote, GITHUB_API_URL="https://corp.example/api/v3", GITHUB_TOKEN="x"), "yes")
        remote = "git@github.com:acme/shop"
        self.assertIn("no token", self.serves(remote, GH_HOST="corp.example", GH_ENTERPRISE_TOKEN="x"))

    def test_an_enterprise_address_and_the_login_of_gh(self) -> None:
        self.hub.label(self.hub.open(by="outsider", labels=()), "ralph-story")
        self.script(self.bin / "gh", f"echo {TOKEN}")
        del self.environment["GH_TOKEN"]
        self.assertEqual(list(self.plugin(api_url=f"{self.server.url}/api/v3/").tasks()), ["#1"])

    def test_a_wrong_token_is_not_repeated(self) -> None:
        self.server.fail("", refusal(401, f"Bad credentials {TOKEN}"))
        with self.assertRaisesRegex(PluginError, "401.*wrong or has expired") as caught:
            self.plugin().tasks()
        self.assertNotIn(TOKEN, str(caught.exception))

    def test_links_and_redirects_do_not_take_the_token_elsewhere(self) -> None:
        elsewhere = f"{self.hub.log_store.url}/1"
        for response in (Response(200, [], {"Link": f'<{elsewhere}>; rel="next"'}),
                         Response(301, {}, {"Location": elsewhere})):
            self.server.fail("issues", response)
            self.assertRaises(PluginError, self.plugin().tasks)
        self.assertEqual(self.hub.log_store.requests, [])

    def test_bad_settings(self) -> None:
        for key, value, problem in [("repo", "shop", "OWNER/REPO"), ("repo", "host/acme/shop", "OWNER/REPO"),
                                    ("repo", "acme/shop?x", "OWNER/REPO"), ("api_url", "http://hub.example", "https"),
                                    ("pause_seconds", "soon", "number of seconds"), ("merge_method", "x", "squash"),
                                    ("remote", "git@other.example:acme/shop", "is on `other.example`")]:
            self.assertRaisesRegex(PluginError, problem, self.plugin(**{key: value}).call, "serves")
        self.assertEqual(self.server.requests, [])
        self.assertRaisesRegex(PluginError, "404.*check the repository's name", self.plugin(repo="acme/none").tasks)


class Limits(World):
    def setUp(self) -> None:
        super().setUp()
        self.issue = self.hub.open()

    def test_each_kind_is_waited_out(self) -> None:
        reset = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()))}
        self.hub.board = "shop"
        self.server.fail("GET .*/issues/1$", refusal(403, "API rate limit exceeded", reset))
        self.server.fail("POST .*/comments", refusal(429, "Slow down", {"Retry-After": "0"}))
        self.server.fail("PATCH", refusal(403, "You have exceeded a secondary rate limit"), times=2)
        self.server.fail("graphql", Response(200, {"errors": [{"type": "RATE_LIMITED"}]}))
        plugin = self.plugin()
        plugin.record("#1", State.DONE)
        self.assertEqual((self.issue.state, self.issue.column, len(self.issue.said)), ("closed", "Done", 1))
        self.assertEqual(len(plugin.warnings), 5)

    def test_nothing_is_sent_during_a_limit_and_a_stop_ends_the_wait(self) -> None:
        for headers in ({"Retry-After": "3000"},
                        {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 3000)}):
            plugin = self.plugin()
            first = plugin.tasks()
            self.server.requests.clear()
            self.server.fail("", refusal(403, "Limited", headers))
            self.assertEqual([plugin.tasks(), plugin.tasks()], [first, first])
            plugin.call("stop")
            self.assertRaisesRegex(PluginError, "stopped", plugin.record, "#1", State.DONE)
            self.assertEqual(len(self.server.requests), 1)

    def test_a_stopping_run_can_still_give_its_issue_back(self) -> None:
        plugin = self.plugin()
        plugin.record("#1", State.STARTED)
        plugin.call("stop")
        plugin.record("#1", State.OPEN, note="Interrupted")
        self.assertEqual(self.issue.labels, ["ralph-story"])

    def test_retries_end_and_a_refusal_has_none(self) -> None:
        for status, tries in [(500, 6), (429, 6), (403, 1)]:
            self.server.recover()
            self.server.requests.clear()
            self.server.fail("", refusal(status, "No"), times=100)
            self.assertRaisesRegex(PluginError, f"answered {status}", self.plugin().tasks)
            self.assertEqual(len(self.server.requests), tries)

    def test_a_page_that_is_not_json_is_not_an_empty_backlog(self) -> None:
        self.server.fail("", Response(200, "<html>Sign in</html>"))
        self.assertRaisesRegex(PluginError, "not JSON", self.plugin().tasks)
