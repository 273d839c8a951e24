"""The name of every file that we keep besides the notes, by where it lives and how long."""

from __future__ import annotations

import os

from project_brain import __version__

# In the brain's cache (`Brain.cache_file`), and rebuilt when missing. An index's name holds the
# version of its schema.
CATALOG = "catalog-13.sqlite"
SEARCH_INDEX = "search-5.sqlite"
LINK_INDEX = "links-1.sqlite"
LINT_INDEX = f"lint-{__version__}.sqlite"
ANSWERS = "memo"
CALL_RULES = f"call-rules-{__version__}.json"
UNMERGED = "unmerged"
MAP = "map"
VIEWER = "viewer.html"
GRAPHIFY_STAGING = "graphify-staging"

# In the cache too, for as long as a conversation or a write lasts.
LANDINGS_SHOWN = "landings-told.json"
CHECKPOINTS = "checkpoints"
STARTS = "started"
JOURNAL = "batch.json"
WRITE_LOCK = "write.lock"
IMPORT_LOCK = "import.lock"
UNMERGED_LOCK = "unmerged.lock"
GRAPHIFY_LOCK = "graphify.lock"

# In git's common folder (`in_clone`): shared by worktrees, and out of reach of `git clean`.
CLONE_FOLDER = "project-brain"
SAFETY_COPIES = "safety"
SAFETY_SHELF = "shelf"
MAIN_CHECKOUT = "main-checkout"
GIT_HOOKS = "git-hooks.json"
JOB_QUEUE = "queue"
CONVERSATIONS = "conversations"
TRANSCRIPTS_HOME = "transcripts-home"
MINED = "mempalace-{}.json"
# One for each brain of the clone (`Brain.clone_file`).
INJECTED = "injected"
SERVED = "served"
DISMISSED = "dismissed"

# In the user's data folder (`in_user_data`).
SETUP = "setup"
LAUNCHER = "launcher"
MIRRORS = "mirrors"
TRANSCRIPTS = "transcripts"
MINED_WITHOUT_GIT = "wings/{}.json"

# In the user's state folder (`in_user_state`). hooks.json names the first in plain shell too.
HOOK_FAILURE = "last-hook-failure.log"
CRASH = "last-crash.log"
VAULT_CACHES = "vaults"


def in_clone(common_dir: str, *names: str) -> str:
    return os.path.join(common_dir, CLONE_FOLDER, *names)


def in_user_data(*names: str) -> str:
    return os.path.join(_user_folder("XDG_DATA_HOME", ".local/share"), *names)


def in_user_state(*names: str) -> str:
    return os.path.join(_user_folder("XDG_STATE_HOME", ".local/state"), *names)


def _user_folder(variable: str, default: str) -> str:
    # The same layout on every system: hook command lines have to name it in plain shell.
    base = os.environ.get(variable) or os.path.join(os.path.expanduser("~"), *default.split("/"))
    return os.path.join(base, "project-brain")
