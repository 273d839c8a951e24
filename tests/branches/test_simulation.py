from support.protected_main import ProtectedMain
from support.simulation import Simulation


def test_a_team_has_no_conflict_loses_nothing_and_agrees_with_the_model(tmp_path):
    simulation = Simulation(tmp_path, seed=4)
    # A short run would seldom replace a record and then tidy, so it starts with that.
    first = simulation.members[0]
    for operation in ("record", "update", "update", "update", "tidy"):
        getattr(simulation, operation)(first)
    faults = simulation.run(45)
    assert {kind: found for kind, found in faults.items() if found} == {}
    assert simulation.counts["statuses compared"] > 30 and simulation.model.claims
    assert all(simulation.counts[n] for n in ("notes amended", "notes forgotten", "records tidied"))


def test_a_team_that_only_squashes_onto_main_is_offered_no_stale_step(tmp_path):
    simulation = ProtectedMain(tmp_path, seed=1)
    faults = simulation.run(30)
    assert {kind: found for kind, found in faults.items() if found} == {}
    assert simulation.overtaken & simulation.steps.keys() - {simulation.first}
    assert simulation.blockers.keys() & simulation.on_main
