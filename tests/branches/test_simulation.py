from support.simulation import Simulation


def test_a_team_has_no_conflict_loses_nothing_and_agrees_with_the_model(tmp_path):
    simulation = Simulation(tmp_path, seed=4)
    faults = simulation.run(50)
    assert {kind: found for kind, found in faults.items() if found} == {}
    assert simulation.counts["statuses compared"] > 30 and simulation.model.claims
