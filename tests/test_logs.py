from wcwidth import wcswidth

from seekcat import logs


def drawn(caplog, *arguments, **options):
    logs.table(*arguments, **options)
    blank, *lines = caplog.messages[0].split("\n")
    assert not blank
    return lines


def test_a_shelters_text_stays_text(caplog):
    cells = ["007", "1e3", "1.50", "1,000", "nan", "True", "[bold]Rex[/]", "<b>:cat:</b>", "%s"]
    assert drawn(caplog, ["Id"], [[cell] for cell in cells])[2:] == cells


def test_wide_letters_stay_aligned(caplog):
    rows = [["ミケちゃん", "|"], ["Zoe\u0308", "|"], [None, "|"], ["Tom", "|"]]
    lines = drawn(caplog, ["Name", "|"], rows)
    del lines[1]
    assert {wcswidth(line.partition("|")[0]) for line in lines} == {12}
    assert lines[3].startswith("- ")


def test_a_cell_cannot_add_a_row_or_steer_the_terminal(caplog):
    lines = drawn(caplog, ["Name", "Age"], [["Two\nlines", "1"], ["\x01", "2"], ["\x1b[2Jx", "::endgroup::"]])
    assert [line.split() for line in lines[2:]] == [["Two", "lines", "1"], ["-", "2"], ["[2Jx"]]


def test_a_long_table_is_cut_and_says_so(caplog):
    assert drawn(caplog, ["Id"], [["1"], ["2"], ["3"]], limit=2)[2:] == ["1", "2"]
    assert caplog.messages[1] == "and 1 more"


def test_a_table_without_rows_is_its_header(caplog):
    assert drawn(caplog, ["Id", "Name"], [])[0].split() == ["Id", "Name"]
