import io
import os
import subprocess
import sys
from contextlib import redirect_stdout

import pytest
from helpers import drawn_text

import treeviz
from treeviz.cli import main


def run(capsys, *arguments):
    return main(list(arguments)), *capsys.readouterr()


def test_grow_prints_the_tree_and_notes_go_to_standard_error(capsys):
    code, out, err = run(capsys, "grow", "tennis", "--target", "Play", "--algorithm", "c45", "--max-depth", "1")
    assert (code, len(out.splitlines())) == (0, 4)
    assert "Outlook is Overcast: Yes" in out and "Ignored “Day”" in err


def test_a_limit_on_the_leaves(capsys):
    assert len(run(capsys, "grow", "wine", "--max-leaf-nodes", "4")[1].splitlines()) == 7


def test_a_limit_on_a_leafs_weight(capsys):
    assert len(run(capsys, "grow", "wine", "--min-weight-fraction-leaf", "0.4")[1].splitlines()) == 3


def test_costs_and_a_report(capsys, tmp_path):
    settings = "grow", "imbalanced", "--max-depth", "1", "--cost", "faulty", "sound", "19"
    tree = treeviz.grow(treeviz.load("imbalanced"), max_depth=1, costs={("faulty", "sound"): 19})
    assert run(capsys, *settings)[1].strip() == str(tree) and ": faulty" in str(tree)
    assert run(capsys, *settings, "--report", str(tmp_path / "report.html"))[:2] == (0, "")
    assert "faulty taken for sound costs 19" in (tmp_path / "report.html").read_text("utf-8")


def test_gains_prints_the_best_first(capsys):
    _, out, _ = run(capsys, "gains", "loan", "--language", "zh")
    assert out.splitlines()[1].split()[:3] == ["有自己的房子", "0.420", "(#1)"]


def test_reading_overrides(capsys, tmp_path):
    path = tmp_path / "t.txt"
    path.write_bytes("1:x:é\n2:-9:é\n3:y:n\n4:y:n\n".encode("cp1252"))
    options = ["--separator", ":", "--encoding", "cp1252", "--header", "no", "--gaps", "-9", "--types", "Column 1=2"]
    _, out, _ = run(capsys, "grow", str(path), *options, "--ignore")
    assert "Column 1 is ≤ 2: é" in out


def test_output_takes_the_format_from_the_extension(capsys, tmp_path):
    assert run(capsys, "grow", "iris", "--output", str(tmp_path / "tree.sql"))[:2] == (0, "")
    assert 'CAST("petal length" AS DOUBLE PRECISION) <= 2.45' in (tmp_path / "tree.sql").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grow", "missing.csv"], "Cannot open"),
        (["grow", "iris", "--target", "a\nb"], "no column"),
        (["grow", "iris", "--max-depth", "deep"], "--max-depth"),
        (["grow", "iris", "--output", "tree.docx"], "Cannot tell a format"),
        (["grow", "loan", "--cost", "yes", "no", "much"], "and then a number"),
        (["shrink"], "invalid choice"),
        (["gains", "iris", "--language", "fr"], "See treeviz gains --help"),
    ],
)
def test_an_error_is_one_line(capsys, arguments, cause):
    code, out, err = run(capsys, *arguments)
    assert (code, out, len(err.splitlines())) == (2, "", 1) and cause in err


def redirected(code, encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, check=True)


def test_the_command_redirects_as_utf_8_in_any_locale():
    done = redirected(
        "from treeviz.cli import main; main(['grow', 'watermelon3', '--algorithm', 'id3', '--language', 'zh'])", "ascii"
    )
    assert "密度 ≤ 0.3815" in done.stdout.decode()


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_printing_spells_out_what_the_locale_lacks(encoding):
    data = treeviz.load("iris")
    tree = treeviz.grow(data)
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding)) as output:
        print(data, tree, tree.to_rules(), tree.explain(), sep="\n", flush=True)
    printed = output.buffer.getvalue().decode(encoding)
    assert "[1] petal length <= 2.45" in printed and "IF petal length <= 2.45" in printed and "\\" not in printed


@pytest.mark.parametrize(("flag", "expected"), [("--help", "gains"), ("--version", "treeviz 1.")])
def test_help_and_version(capsys, flag, expected):
    with pytest.raises(SystemExit) as stop:
        main([flag])
    assert stop.value.code == 0 and expected in capsys.readouterr().out


def test_a_slide_of_the_top_leaves_checked_on_a_second_file(capsys, tmp_path):
    (tmp_path / "test.csv").write_text("Outlook,Play\nSunny,No\nSunny,Yes\nRain,No\nOvercast,Yes\n")
    options = ["--max-depth", "1", "--shape", "slide", "--positive", "No", "--test", str(tmp_path / "test.csv")]
    assert run(capsys, "grow", "tennis", "--algorithm", "id3", *options, "--output", str(tmp_path / "t.svg"))[0] == 0
    assert "Test: 50% No · 2 rows (50%)" in drawn_text((tmp_path / "t.svg").read_text())
