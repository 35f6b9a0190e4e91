"""Real headless Neovim against a real `caretd lsp`. Each script in neovim/ is one scenario."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent / "neovim"
PLUGIN = Path(__file__).parents[2] / "editors" / "nvim"
SCENARIOS = sorted(script.stem for script in SCRIPTS.glob("*.lua") if script.name != "editor.lua")

FILES = {
    "shop/tax.py": "def add_tax(amount, rate):\n    return amount * 1.2\n",
    "shop/shipping.py": "import math\n\n\ndef ship_parcel(address, weight):\n    return math.ceil(weight)\n",
    "shop/refunds.py": (
        "def refund_order(order, reason):\n    return -order.total\n\n\ndef void_voucher(code):\n    return code\n"
    ),
    "shop/couriers.py": (
        "class Courier:\n    def hand_over(self, parcel):\n        return parcel\n\n\n"
        "class Cyclist(Courier):\n    def hand_over(self, parcel):\n        return [parcel]\n\n\n"
        "def send(cyclist: Cyclist):\n    return cyclist.hand_over(1)\n\n\n"
        "def guess(thing):\n    return thing.hand_over(2)\n"
    ),
    "test_couriers.py": "from shop.couriers import Cyclist, send\n\n\ndef test_sending():\n    send(Cyclist())\n",
    "notes.md": "Riders call `hand_over` at the door.\n",
    ".env": "KEY=value\n",
    "shop/checkout.py": (
        "from shop.shipping import ship_parcel\nfrom shop.tax import add_tax\n\n\ndef checkout(order):\n"
        f'    return "é{"😀" * 30}", add_tax(order.total, 2), ship_parcel(order.address, 3)\n'
    ),
}


@pytest.fixture(scope="module")
def nvim():
    tools = os.environ.get("CARETD_TEST_TOOLS")
    found = (tools and shutil.which("nvim", path=Path(tools, "nvim", "bin"))) or shutil.which("nvim")
    if not found:
        pytest.fail("Neovim is neither in $CARETD_TEST_TOOLS/nvim/bin nor on PATH")
    return found


@pytest.fixture
def environment(tmp_path):
    return {
        **os.environ,
        **{f"XDG_{kind}_HOME": str(tmp_path / kind.lower()) for kind in ("CONFIG", "DATA", "STATE", "CACHE")},
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "LUA_PATH": f"{SCRIPTS}/?.lua;;",
        "CARETD_PLUGIN": str(PLUGIN),
    }


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_neovim(scenario, nvim, project, environment):
    root = project(FILES, name="my café")
    subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
    command = [nvim, "--clean", "--headless", "-l", SCRIPTS / f"{scenario}.lua"]
    run = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True, timeout=180)
    assert run.returncode == 0, run.stderr


def test_help_tags_are_current(nvim, environment, tmp_path):
    shutil.copy(PLUGIN / "doc" / "caretd.txt", tmp_path)
    subprocess.run([nvim, "--clean", "--headless", "+helptags .", "+quit"], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "tags").read_text() == (PLUGIN / "doc" / "tags").read_text()
