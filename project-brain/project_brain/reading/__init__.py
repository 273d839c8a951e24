"""Read a note, search results, a branch's report and the generated views."""
