"""What every note's status should be, from what each writer could see. It shares no product code.

It knows nothing of tidying: callers count a tidied record as still present.
"""

NOT_IN_FORCE = ("proposed", "rejected", "dropped")


class Claim:
    """A record's claim on a note's status, and the records that were on disk as it was written.

    With no `status`, the record supersedes the note for as long as it is itself in force.
    """

    def __init__(self, record, created, status, saw):
        self.record, self.created, self.status, self.saw = record, created, status, saw


class StatusModel:
    """`present` holds ids. A forgotten record is there as `(id, whether it was then in force)`."""

    def __init__(self):
        self.first = {}
        self.claims = {}

    def claim(self, note, claim):
        """Its writer has seen the note's claims that were present, and all that those had seen."""
        visible = self._related(note, claim.saw)
        claim.saw = visible.keys() | self._seen(visible.values())
        self.claims.setdefault(note, []).append(claim)

    def is_in_force(self, note, present):
        if (note, True) in present:
            return True
        return note in present and self.status(note, present, False) not in NOT_IN_FORCE

    def _related(self, note, present):
        return {
            claim.record: claim
            for claim in self.claims.get(note, ())
            if not present.isdisjoint((claim.record, (claim.record, True), (claim.record, False)))
        }

    def _seen(self, claims):
        return set().union(*(claim.saw for claim in claims))

    def status(self, note, present, superseding=True):
        related = self._related(note, present)
        claims = [
            claim
            for claim in related.values()
            if claim.status or (superseding and self.is_in_force(claim.record, present))
        ]
        seen = self._seen(claims)
        latest = [claim for claim in claims if claim.record not in seen]
        if not latest:
            return self.first[note]
        return max(latest, key=lambda c: (c.created, c.record)).status or "superseded"

    def still_replaces(self, record, note, present):
        """Whether its claim stands, or would if it were accepted. An amendment takes those over."""
        related = self._related(note, present)
        if record in self._seen([claim for claim in related.values() if claim.status]):
            return False
        return self.status(note, present) == "superseded" or not self.is_in_force(record, present)
