"""PNG and PDF are painted with the fonts of the machine, which may have no Chinese."""

import os
import shutil
import subprocess
import sys

import pytest
from languages import without_chinese_fonts

import treeviz

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("fc-list"), reason="It needs fontconfig.")


def test_without_a_chinese_font_the_picture_is_refused_and_not_boxes(tmp_path):
    code = """
from treeviz.cli import main
for name, language in ("en.png", "en"), ("zh.svg", "zh"), ("zh.png", "zh"), ("zh.pdf", "zh"):
    print(main(["grow", "loan", "--language", language, "--output", name]))
"""
    environment = os.environ | without_chinese_fonts(tmp_path)
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["0", "0", "2", "2"] and done.stderr.count("fonts-noto-cjk") == 2
    assert [path.name for path in tmp_path.glob("zh.*")] == ["zh.svg"]


def test_with_one_it_is_painted(tmp_path):
    if not os.environ.get("CI") and not subprocess.run(["fc-list", ":lang=zh-cn"], capture_output=True).stdout:
        pytest.skip("This machine has no Chinese font.")
    tree = treeviz.grow(treeviz.load("watermelon", language="zh"))
    for name, start in ("tree.png", b"\x89PNG"), ("tree.pdf", b"%PDF"):
        tree.export(tmp_path / name, language="zh")
        assert (tmp_path / name).read_bytes().startswith(start)
