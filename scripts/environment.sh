# Sourced by the other scripts: makes the development environment and puts it on PATH.
# It lives outside the checkout, because installing the plugin from a folder copies all of it.
export PROJECT_BRAIN_TOOLS="${PROJECT_BRAIN_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/project-brain-dev}"
venv="$PROJECT_BRAIN_TOOLS/venv"
wanted="$venv/.has-$(cat scripts/requirements/*.txt | cksum | tr -d ' ')"
if [ ! -f "$wanted" ]; then
    if [ ! -x "$venv/bin/uv" ]; then
        python3 -m venv "$venv"
        "$venv/bin/python" -m pip install --quiet uv
    fi
    cat scripts/requirements/*.txt | "$venv/bin/uv" pip install --quiet --python "$venv/bin/python" -r -
    touch "$wanted"
fi
export PATH="$venv/bin:$PATH"
