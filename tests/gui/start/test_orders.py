def test_orders_become_cases_and_a_scanners_folder_finds_its_own(launch, tmp_path):
    (share := tmp_path / "share").mkdir()
    table = "accession;patient;born;priority\nS1;First;03/04/1980;\nS2;Second;;stat\nS3;;;\n"
    (tmp_path / "orders.csv").write_text(table)
    hand = launch()
    hand.click(hand.on(hand.window.start.orders))
    hand.type_file_name(tmp_path / "orders.csv")
    assert "Cases Folder first" in hand.answer("Cases Folder…")
    hand.type_file_name(share)
    assert "“03/04/1980” (line 2)" in hand.answer("Month First")
    assert "Made 2 cases. 1 order was refused.\n\nLine 4: It has neither" in hand.answer()
    assert [(row["Patient"], row["Priority"]) for row in hand.listed()] == [
        ("Second", "Urgent"),
        ("First", "Routine"),
    ]

    (tmp_path / "S1" / "slide").mkdir(parents=True)
    (tmp_path / "S2").mkdir()
    hand.image("S1/slide/1.png"), hand.image("S2/1.png")
    hand.drop(tmp_path / "S1", tmp_path / "S2")
    assert "only its own images" in hand.answer("Cancel")
    hand.drop(tmp_path / "S1")
    assert "S1 · First" in hand.answer("Add to That Case")
    hand.settle()
    case = hand.session.case
    assert (case.record.patient, case.record.born.month, len(case.cells)) == ("First", 3, 1)
    hand.drop(tmp_path / "S2" / "1.png")
    assert "S2 · Second" in hand.answer("Cancel")
    assert hand.session.case is case
