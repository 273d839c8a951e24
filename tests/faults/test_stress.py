from support import stress


def test_sixteen_processes_write_and_search_at_once(project):
    assert stress.write_and_search_at_once(project, processes=16, rounds=2) == 32


def test_killed_writers_leave_no_torn_note_and_no_stuck_lock(project):
    assert stress.kill_writers(project, kills=20, seed=1) >= 80
