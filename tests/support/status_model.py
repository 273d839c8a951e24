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
        self.amends = {}  # By amendment: its earlier versions.
        self.known = {}  # By amendment: the claims that its first status sums up.
        self.spared = {}  # By forgotten version: what each forgetter saw of its later ones.
        self.reopening = {}  # By update: the forgotten versions that its writer saw.

    def claim(self, note, claim):
        """Its writer has seen the note's claims that were present, and all that those had seen."""
        visible = self._related(note, claim.saw)
        claim.saw = visible.keys() | self._seen(visible.values())
        self.claims.setdefault(note, []).append(claim)

    def amend(self, new, versions, present):
        self.amends[new] = versions
        visible = self._related(new, present)
        self.known[new] = visible.keys() | self._seen(visible.values())

    def is_in_force(self, note, present):
        if (note, True) in present:
            return True
        return note in present and self.status(note, present, False) not in NOT_IN_FORCE

    def _related(self, note, present):
        return {
            claim.record: claim
            for version in (*self.amends.get(note, ()), note)
            for claim in self.claims.get(version, ())
            if not present.isdisjoint((claim.record, (claim.record, True), (claim.record, False)))
        }

    def _seen(self, claims):
        return set().union(*(claim.saw for claim in claims))

    def _counting(self, note, present):
        """An amendment takes over the claims on its earlier versions that did not see it."""
        related = self._related(note, present)
        own = [claim for claim in self.claims.get(note, ()) if claim.record in related]
        first = [*self.amends.get(note, ()), note][0]
        amending = {new for new, versions in self.amends.items() if versions[0] == first}
        return own + [
            claim
            for claim in related.values()
            if claim not in own
            and claim.record not in amending
            and not (claim.status and note in claim.saw)
        ]

    def _is_forgotten_elsewhere(self, note, present):
        chain = [*self.amends.get(note, ()), note]
        gone = [version for version in chain[:-1] if present & {(version, True), (version, False)}]
        if not gone:
            return False
        later = {*chain[chain.index(gone[-1]) + 1 :]}
        seen = (self.reopening.get(claim.record, ()) for claim in self._counting(note, present))
        return not all(later & kept for kept in self.spared[gone[-1]]) and not any(
            gone[-1] in each for each in seen
        )

    def status(self, note, present, superseding=True):
        if any(note in versions and new in present for new, versions in self.amends.items()):
            return "superseded" if superseding else "dropped"
        if superseding and self._is_forgotten_elsewhere(note, present):
            return "superseded"
        claims = [
            claim
            for claim in self._counting(note, present)
            if claim.status or (superseding and self.is_in_force(claim.record, present))
        ]
        seen = self._seen(claims)
        latest = [claim for claim in claims if claim.record not in seen]
        latest.sort(key=lambda claim: (claim.created, claim.record), reverse=True)
        known = [claim for claim in latest if claim.record in self.known.get(note, ())]
        if not known or known[0].status:
            latest = [claim for claim in latest if claim not in known]
        return latest[0].status or "superseded" if latest else self.first[note]

    def still_replaces(self, record, note, present):
        """Whether its claim stands, or would if it were accepted. An amendment takes those over."""
        related = self._related(note, present)
        if record in self._seen([claim for claim in related.values() if claim.status]):
            return False
        return self.status(note, present) == "superseded" or not self.is_in_force(record, present)

    def unanswered(self, record, note, present):
        """Its claim, if no other claim on the note, nor the note itself, came after it."""
        related = self._related(note, present)
        seen = self._seen(related.values()) | self.known.get(note, set())
        return related.get(record) if record not in seen else None
