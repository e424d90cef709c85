"""These tests hold the order of imports within `treeviz/workspace` and `treeviz/ui`."""

import pytest
from helpers import ROOT, imports_of

# A folder may import only those before it. The modules that lie directly in the package come after all its folders.
ORDERS = {
    "workspace": ["state", "derived", "actions", "store", "lectures", "sharing"],
    "ui": ["server", "widgets", "pages", "frame"],
}
# This patch runs in the browser, so it has to mount a component.
EXCEPTIONS = {("ui.server.patches.page", "ui.widgets.components")}


def imports_within(package):
    """Yield each module of a package with each name that it imports from that package, without `treeviz.`."""
    source = ROOT / "treeviz"
    for path in source.joinpath(*package.split(".")).rglob("*.py"):
        module = ".".join(path.relative_to(source).with_suffix("").parts)
        for name in imports_of(path):
            if name.startswith(f"treeviz.{package}."):
                yield module, name.removeprefix("treeviz.")


def part_of(name, package):
    """Return the folder or module directly under the package that a dotted name belongs to."""
    return name.removeprefix(f"{package}.").split(".")[0]


@pytest.mark.parametrize(("package", "order"), ORDERS.items())
def test_a_folder_imports_only_the_folders_before_it(package, order):
    def rank(name):
        part = part_of(name, package)
        return order.index(part) if part in order else len(order)

    imports = set(imports_within(package)) - EXCEPTIONS
    assert imports
    assert [(module, name) for module, name in imports if rank(name) > rank(module)] == []


def test_only_the_registry_imports_from_the_folder_of_another_page():
    imports = [(module, name) for module, name in imports_within("ui.pages") if module != "ui.pages.registry"]
    assert imports
    across = [
        (module, name)
        for module, name in imports
        if part_of(name, "ui.pages") not in (part_of(module, "ui.pages"), "entries")
    ]
    assert across == []
