QUICK = {"image": 300, "iscn": 200, "case": 15, "profile": 100, "lab_file": 100}
FULL = {"image": 20_000, "iscn": 10_000, "case": 1_000, "profile": 5_000, "lab_file": 2_000}


def test_damaged_input_is_used_or_refused_and_never_crashes_hangs_or_blows_up(rig, full):
    rig("fuzz", *(f"{kind}={count}" for kind, count in (FULL if full else QUICK).items()))
