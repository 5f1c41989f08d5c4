import json

from scratch import SERVICES, Scratch
from toy_model import PLAIN_TEMPLATE, TOOL_TEMPLATE, toy_model


class Ollama(Scratch):
    def setUp(self) -> None:
        super().setUp()
        self.environment.update(OLLAMA_HOST=self.address, OLLAMA_NO_CLOUD="1")
        self.commit_task("Create hello.txt")

    def serve_toy(self, template: str = TOOL_TEMPLATE) -> None:
        self.serve("ollama", "serve")
        (self.home / "toy.gguf").write_bytes(toy_model())
        (self.home / "Modelfile").write_text(f'FROM ./toy.gguf\nTEMPLATE """{template}"""\nPARAMETER num_thread 1\n')
        self.call("sh", "-c", '"$0" create toy -f ~/Modelfile 2>~/create.log', SERVICES / "ollama")

    def work(self, *arguments: str, status: int = 1) -> str:
        return self.ralph("run", "--engine", "ollama", "--max-retries", "0", *arguments, status=status)

    def test_a_task_lands_and_costs_nothing(self) -> None:
        self.serve_toy()
        self.work("--max-cost", "1", status=0)
        self.assertEqual(self.call("git", "show", "HEAD:hello.txt"), "hello\n")
        status = json.loads(self.ralph("status", "--json", status=0))
        self.assertEqual(status["cost_usd"], 0)
        self.assertGreater(status["tokens"]["input"], 1000)

    def test_no_server(self) -> None:
        self.assertIn("ollama serve", self.work("--model", "toy"))

    def test_no_models(self) -> None:
        self.serve("ollama", "serve")
        self.assertIn("Ollama has no models", self.work())

    def test_no_such_model(self) -> None:
        self.serve("ollama", "serve")
        self.assertIn("ollama pull nope", self.work("--model", "nope"))

    def test_an_impossible_model_name(self) -> None:
        self.serve("ollama", "serve")
        self.assertIn("ollama list", self.work("--model", "no such:::name"))

    def test_the_address_of_the_openai_api(self) -> None:
        self.serve("ollama", "serve")
        self.environment["OLLAMA_HOST"] += "/v1"
        self.assertIn("no /v1", self.work("--model", "toy"))

    def test_no_tool_support(self) -> None:
        self.serve_toy(PLAIN_TEMPLATE)
        self.assertIn("cannot call tools", self.work("--model", "toy"))

    def test_a_bad_option(self) -> None:
        self.serve_toy()
        self.assertIn("plugins.ollama.options", self.work("--", "temperature=hot"))

    def test_a_task_that_does_not_fit_is_not_truncated(self) -> None:
        self.serve_toy()
        self.assertIn("does not fit in a context of 512 tokens", self.work("--", "num_ctx=512"))
