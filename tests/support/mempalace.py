"""The real MemPalace, offline, with its real embedding model."""

import os

from support import tools

# A plain install picks a tokenizers with which every add fails.
REQUIREMENTS = ("mempalace==3.11.0", "tokenizers<1")
MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = (
    "onnx/model.onnx", "config.json", "special_tokens_map.json", "tokenizer.json",
    "tokenizer_config.json", "vocab.txt",
)  # fmt: skip
_DOWNLOAD = """
import shutil, sys, tempfile
from huggingface_hub import hf_hub_download
folder, model, *names = sys.argv[1:]
with tempfile.TemporaryDirectory() as cache:
    for name in names:
        shutil.copy(hf_hub_download(model, name, cache_dir=cache), folder + "/" + name.split("/")[-1])
"""


def environment(home):
    """Variables under which `mempalace-mcp` is found, and keeps its palace in `home`."""
    programs = tools.python_tool("mempalace", *REQUIREMENTS)

    def download(folder):
        tools.install(programs / "python", "-c", _DOWNLOAD, folder, MODEL, *MODEL_FILES)

    # With these files in place, ChromaDB does not fetch its own copy.
    model = home / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
    model.parent.mkdir(parents=True)
    model.symlink_to(tools.provided("minilm", (MODEL, MODEL_FILES), download))
    launchers = home / "bin"
    launchers.mkdir()
    (launchers / "mempalace-mcp").symlink_to(programs / "mempalace-mcp")
    return {
        "HOME": str(home),
        "PATH": f"{launchers}{os.pathsep}{os.environ['PATH']}",
        "ANONYMIZED_TELEMETRY": "False",
        "HF_HUB_OFFLINE": "1",
        "MEMPALACE_EMBEDDING_DEVICE": "cpu",
        # Idle pools spin, and one short text at a time gives them nothing to share.
        "MEMPALACE_EMBEDDING_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "TOKENIZERS_PARALLELISM": "false",
    }
