# Sourced by each case's scaffold.sh: puts the shop, with a new brain, in the current folder.
# Its scripts only print what they would do, since the client's sandbox may let a shell write nothing.
set -eu
plugin=$(cd "$(dirname "$0")/../.." && pwd)

# Add a note and commit it.
record() {
    "$plugin/bin/project-brain" add "$@"
    git add -A
    git commit -qm "Add a note"
}

cp -R "$plugin/evals/shop/." .
git init -q
git config user.name Developer
git config user.email developer@example.com
"$plugin/bin/project-brain" init
git add -A
git commit -qm "Start the shop"
