import pytest

from project_brain.codemap import imports
from project_brain.codemap.survey import CodeSurvey
from project_brain.notes.brain import Brain

# In each project the first file imports every source file but those with "unused" in their path.
PROJECTS = {
    "python": {
        "src/app/main.py": (
            '"""\nimport app.unused\n"""\nimport json, app.a as x  # import app.unused\n'
            "from . import (\n    b,  # the (second)\n    NAME,\n)\n"
            "def f():\n    raise E from None\n    from .sub.c import *\n    from lib import d\n"
        ),
        **dict.fromkeys(
            "src/app/__init__.py src/app/a.py src/app/b.py src/app/sub/c.py src/app/unused.py "
            "libs/x/lib/d.py".split(),
            "",
        ),
        "libs/x/lib/__init__.py": "# unused",
        "src/app/json.py": "# unused",
    },
    "typescript": {
        "web/src/main.ts": (
            "import type {\n  A } from './a.js';\nexport * from \"./b\";\nimport '@/c';\n"
            "// import './unused';\nconst s = `import './unused'`;\nimport React from 'react';\n"
            "const d = await import('../d'), ui = require('@acme/ui');\n"
        ),
        "web/tsconfig.json": '{/* x */ "compilerOptions": {"paths": {"@/*": ["./src/*"],},},}',
        "ui/package.json": '{"name": "@acme/ui"}',
        **dict.fromkeys(
            "web/src/a.ts web/src/b/index.tsx web/src/c.ts web/d.js web/src/unused.ts "
            "ui/src/index.ts".split(),
            "",
        ),
    },
    "go": {
        "main.go": (
            'package main\nimport (\n\t"fmt"\n\tx "example.com/m/a"\n'
            '\t// "example.com/m/unused"\n)\n'
        ),
        "go.mod": "module example.com/m\n",
        **dict.fromkeys(["a/a.go", "a/b.go", "a/unused_test.go", "unused/u.go"], "package a\n"),
    },
    "rust": {
        "src/net/tcp.rs": (
            "mod a;\nuse crate::{db::{pool::Pool, Row}, Error};\n"
            "use super::udp as u;\nuse std::io;\n"
        ),
        **dict.fromkeys(
            "src/lib.rs src/net/tcp/a.rs src/db/pool.rs src/db/mod.rs src/net/udp.rs "
            "src/unused.rs".split(),
            "",
        ),
    },
    "java": {
        "src/com/x/Main.java": "import com.x.db.Pool;\nimport static com.x.Util.go;\nimport j.List;\n",
        **dict.fromkeys(["src/com/x/db/Pool.java", "src/com/x/Util.java", "unused/List.java"], ""),
    },
    "c": {
        "src/main.c": '#include "a.h"\n  # include "lib/b.h"\n#include <unused.h>\n',
        **dict.fromkeys(["src/a.h", "include/lib/b.h", "src/unused.h"], ""),
    },
    "ruby": {
        "lib/main.rb": "require 'shop/a'\nrequire_relative \"../b\"\n# require 'unused'\n",
        **dict.fromkeys(["lib/shop/a.rb", "b.rb", "lib/unused.rb"], ""),
    },
    "php": {
        "src/Main.php": "<?php\nuse App\\Db\\Pool;\n",
        **dict.fromkeys(["src/Db/Pool.php", "unused/Pool.php"], "<?php\n"),
    },
}


@pytest.mark.parametrize("language", PROJECTS)
def test_imports_lead_to_the_projects_own_files(project, language):
    contents = PROJECTS[language]
    for path, text in contents.items():
        project.write(path, text)
    main, *others = contents
    wanted = {
        p for p in others if "unused" not in p + contents[p] and p[-4:] not in ("json", ".mod")
    }
    assert imports.edges(CodeSurvey(Brain(str(project.root))))[main] == wanted
