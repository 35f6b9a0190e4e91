"""`caretd setup`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from caretd.setup import guidance, registering
from caretd.setup.entry import entry_for_this_installation
from caretd.setup.hosts import Host, hosts_for
from caretd.setup.instructions import Instructions
from caretd.setup.steps import Plan, SetupError


def run(arguments: argparse.Namespace) -> int:
    hosts = hosts_for(entry_for_this_installation())
    if unknown := [name for name in arguments.hosts if name not in hosts]:
        print(f"caretd setup: {unknown[0]!r} is no host; they are {', '.join(hosts)}", file=sys.stderr)
        return 2
    names = arguments.hosts or [name for name, host in hosts.items() if arguments.remove or host.is_installed()]
    if not names:
        print(f"caretd setup: no assistant was found; name one of {', '.join(hosts)}", file=sys.stderr)
        return 1
    status = max([_set_up(name, hosts[name], arguments) for name in names])
    instructions = Instructions(arguments.root, hosts)
    registered = [name for name, host in hosts.items() if registering.is_registered(host)]
    if arguments.remove:
        plans = guidance.plans_to_remove(instructions, [name for name in registered if name not in names])
    else:
        is_in_project = not Path.home().resolve().is_relative_to(arguments.root)
        plans = guidance.plans_to_add(instructions, names, registered) if is_in_project else {}
    return max([status, *(_carry_out(name, plan, arguments) for name, plan in plans.items())])


def _set_up(name: str, host: Host, arguments: argparse.Namespace) -> int:
    plan = partial(registering.steps_to_remove if arguments.remove else registering.steps_to_add, host)
    return _carry_out(name, plan, arguments, partial(registering.check, host, is_wanted=not arguments.remove))


def _carry_out(name: str, plan: Plan, arguments: argparse.Namespace, check: Callable[[], None] = lambda: None) -> int:
    """One host's fault does not stop the others."""
    try:
        steps = plan()
        if not steps:
            print(f"{name}: {'nothing to remove' if arguments.remove else 'set up already'}")
            return 0
        print(*(f"{name}: {step}" for step in steps), sep="\n")
        if arguments.dry_run or not (arguments.yes or input("Go ahead? [y/N] ").strip().lower() in ("y", "yes")):
            return 0
        for step in steps:
            step.take()
        check()
    except EOFError:
        print(f"\ncaretd setup: {name}: nothing is changed without an answer; pass --yes", file=sys.stderr)
        return 1
    except (SetupError, OSError) as error:
        print(f"caretd setup: {name}: {error}", file=sys.stderr)
        return 1
    print(f"{name}: done")
    return 0
