"""This benchmark times the saving within an action, beside the rest of that action up to its tree.

The store is in a temporary folder, whose disk TMPDIR chooses.

Usage: python -m benchmarks.saving [ROWS]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from benchmarks.growing import table
from treeviz.files.reading import Reading
from treeviz.ui.pages.registry import MENU
from treeviz.workspace.actions import cell_actions, table_actions, view_actions
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.session import Session
from treeviz.workspace.state.workspace import Upload
from treeviz.workspace.visitors import Browser, Visitor, Visitors


def typing(cells):
    return cell_actions.edit_cells(lambda study: study.edits.typing(cells, lambda _: None))


def seconds_of(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def report(title, session, actions):
    keep, saving, whole = Visitor.keep, [], []

    def timed_keep(visitor, state):
        start, is_kept = time.perf_counter(), keep(visitor, state)
        saving.append(time.perf_counter() - start)
        return is_kept

    with patch.object(Visitor, "keep", timed_keep):
        for action in actions:
            whole.append(seconds_of(lambda action=action: (session.take(action), session.study.tree)))
            assert not (session.problem or session.visitor.fault)
    medians = (1000 * statistics.median(each) for each in (saving, whole))
    print("{}: saving takes {:.1f} ms of {:.0f} ms".format(title, *medians), f"(at most {1000 * max(saving):.1f} ms)")


def started(folder):
    return patch("treeviz.workspace.session.VISITORS", Visitors(Path(folder), 2**34, None))


def main(rows):
    content = table(rows)[0].round(5).to_csv(index=False).encode()
    with tempfile.TemporaryDirectory() as folder:
        with started(folder):
            session = Session.open(Browser("key"))
            upload = table_actions.bring_table(Upload("table.csv", content), Reading())
            report(f"An upload of {len(content) / 2**20:.0f} MB", session, [upload])
            report("A click on a node", session, [view_actions.change_view(node=n % 3) for n in range(30)])
            report("A typed cell", session, [typing({(-n, 0): "1.5"}) for n in range(1, 6)])
            report("A new slide", session, [lecturing.add_slide("A view", MENU.screen)] * 30)
            session.take(typing({(-n, 1): "1.5" for n in range(1, 19_000)}))
            report("A cell after 19,000 others", session, [typing({(-n, 2): "1.5"}) for n in range(1, 6)])
        with started(folder):
            print(f"Opening it after a restart: {1000 * seconds_of(lambda: Session.open(Browser('key'))):.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
