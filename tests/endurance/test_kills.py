def test_a_kill_loses_nothing_that_was_shown_and_leaves_no_half_export(rig, full):
    rig("kills", 200 if full else 12)
