"""One module for each agent client: its settings, hook payloads and transcript rows."""
