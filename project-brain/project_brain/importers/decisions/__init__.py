"""Decision records and decision logs: their titles, statuses and successors."""
