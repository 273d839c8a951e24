"""What every note's status should be, from what each writer could see. It shares no product code."""


class Claim:
    """A record's claim on a note's status, and the records that were on disk as it was written."""

    def __init__(self, record, created, status, saw):
        self.record, self.created, self.status, self.saw = record, created, status, saw


class StatusModel:
    def __init__(self):
        self.first = {}
        self.claims = {}

    def claim(self, note, claim):
        self.claims.setdefault(note, []).append(claim)

    def status(self, note, present, superseding=True):
        """In a checkout that has the records `present`."""
        related = {c.record: c for c in self.claims.get(note, ()) if c.record in present}
        claims = [
            claim
            for claim in related.values()
            if claim.status != "superseded"
            or (superseding and self.status(claim.record, present, False) == "accepted")
        ]
        seen, pending = set(), list(claims)
        while pending:
            new = pending.pop().saw & related.keys() - seen
            seen |= new
            pending += map(related.get, new)
        latest = [claim for claim in claims if claim.record not in seen]
        return (
            max(latest, key=lambda c: (c.created, c.record)).status if latest else self.first[note]
        )
