"""A GGUF model that is a lookup table, so that a real Ollama server can be tested without downloading a model.

Its layers are zero, so the next token depends on the last one alone. Each prompt ends in a cue that the template
chooses, each cue is followed by one token that is a whole reply, and anything else by the end of the text.
"""

import struct

WIDTH = 64
END = 2
CALL = '<tool_call>{"name":"run","arguments":{"command":"echo hello > hello.txt"}}</tool_call>'
REPLIES = {"^": CALL, "~": "Written.\nRALPH: DONE"}

PLAIN_TEMPLATE = "{{ .Prompt }}~"

# One tool call, and the last message once its result has come back.
TOOL_TEMPLATE = (
    "{{ range .Tools }}{{ .Function.Name }} {{ end }}{{ range $i, $m := .Messages }}{{ .Role }}: {{ .Content }}"
    '{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name":"{{ .Function.Name }}",'
    '"arguments":{{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}'
    '{{ if eq (len (slice $.Messages $i)) 1 }}{{ if eq .Role "tool" }}~{{ else }}^{{ end }}{{ end }}{{ end }}')

Value = int | float | str
Matrix = list[list[float]]


def encode(value: Value | list[Value]) -> tuple[int, bytes]:
    """A value's GGUF type and bytes."""
    if isinstance(value, list):
        items = [encode(item) for item in value]
        kind = 5 if isinstance(value[0], int) else items[0][0]  # Token types must be signed.
        return 9, struct.pack("<IQ", kind, len(items)) + b"".join(data for _, data in items)
    if isinstance(value, str):
        return 8, struct.pack("<Q", len(value.encode())) + value.encode()
    return (4, struct.pack("<I", value)) if isinstance(value, int) else (6, struct.pack("<f", value))


def gguf(metadata: dict[str, Value | list[Value]], tensors: dict[str, Matrix]) -> bytes:
    head = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(metadata))
    for key, value in metadata.items():
        kind, encoded = encode(value)
        head += encode(key)[1] + struct.pack("<I", kind) + encoded
    data = b""
    for name, rows in tensors.items():
        shape = [WIDTH] if len(rows) == 1 else [WIDTH, len(rows)]
        head += encode(name)[1] + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, 0, len(data))
        data += b"".join(struct.pack(f"<{WIDTH}f", *row) for row in rows)
    return head + bytes(-len(head) % 32) + data


def axis(index: int | None, length: float = 1.0) -> list[float]:
    return [length if i == index else 0.0 for i in range(WIDTH)]


def toy_model() -> bytes:
    first_byte, first_reply = 3, 3 + 256
    tokens: list[Value] = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    tokens += [reply.replace(" ", "▁") for reply in REPLIES.values()]
    embeddings = [axis(0) for _ in tokens]
    outputs = [axis(0 if token == END else None, 10.0) for token in range(len(tokens))]
    for number, cue in enumerate(REPLIES):
        embeddings[first_byte + ord(cue)] = axis(1 + number)
        outputs[first_reply + number] = axis(1 + number, 10.0)

    tensors = {"token_embd.weight": embeddings, "output.weight": outputs}
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        tensors[f"{name}.weight"] = [[1.0] * WIDTH]
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        tensors[f"blk.0.{name}.weight"] = [axis(None)] * WIDTH
    return gguf({
        "general.architecture": "llama", "general.file_type": 0, "llama.block_count": 1,
        "llama.context_length": 16384, "llama.embedding_length": WIDTH, "llama.feed_forward_length": WIDTH,
        "llama.attention.head_count": 1, "llama.attention.head_count_kv": 1,
        "llama.attention.layer_norm_rms_epsilon": 1e-5, "llama.rope.dimension_count": WIDTH,
        "tokenizer.ggml.model": "llama", "tokenizer.ggml.tokens": tokens,
        "tokenizer.ggml.scores": [0.0] * len(tokens),
        "tokenizer.ggml.token_type": [2, 3, 3, *[6] * 256, *[1] * len(REPLIES)],
        "tokenizer.ggml.bos_token_id": 1, "tokenizer.ggml.eos_token_id": END}, tensors)
