"""`caretd setup`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from caretd.places import state_home, user_config_file
from caretd.setup import guidance, hooking, registering
from caretd.setup.entry import entry_for_this_installation
from caretd.setup.hook_files import HookFile, can_be_installed, hook_files_for
from caretd.setup.hosts import Host, hosts_for
from caretd.setup.instructions import Instructions
from caretd.setup.steps import Plan, SetupError

_REMEMBERING = (
    "The hooks add code to the agent's context. They also keep your prompts and its final replies in session memory, "
    "with secrets masked, for 30 days under {}. `remember_turns = false` in {} stops that."
)


def run(arguments: argparse.Namespace) -> int:
    hosts = hosts_for(entry := entry_for_this_installation())
    hook_files = hook_files_for(entry, hosts)
    known = ", ".join({**hosts, **hook_files})
    if unknown := [name for name in arguments.hosts if name not in hosts and name not in hook_files]:
        print(f"caretd setup: {unknown[0]!r} is no host; they are {known}", file=sys.stderr)
        return 2
    chosen = arguments.hosts or [name for name, host in hosts.items() if arguments.remove or host.is_installed()]
    # Copilot's command has only hooks, which VS Code reads too.
    if "vscode" in chosen or (not arguments.hosts and hook_files["copilot"].file.parents[1].is_dir()):
        chosen = [*chosen, "copilot"]
    if not chosen:
        print(f"caretd setup: no assistant was found; name one of {known}", file=sys.stderr)
        return 1
    names = [name for name in chosen if name in hosts]
    hooked = [] if arguments.no_hooks else [hook_files[name] for name in dict.fromkeys(chosen) if name in hook_files]
    status = max(
        [0, *(_set_up(name, hosts[name], arguments) for name in names), *(_hook(h, arguments) for h in hooked)]
    )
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


def _hook(hooks: HookFile, arguments: argparse.Namespace) -> int:
    name = f"{hooks.host} hooks"
    if arguments.remove:
        return _carry_out(name, partial(hooking.steps_to_remove, hooks), arguments)
    if not can_be_installed(hooks):
        print(f"{name}: not installed, since they need a POSIX shell")
        return 0
    remarks = [_REMEMBERING.format(state_home(), user_config_file()), hooks.remark]
    return _carry_out(name, partial(hooking.steps_to_add, hooks), arguments, remarks=remarks)


def _carry_out(
    name: str,
    plan: Plan,
    arguments: argparse.Namespace,
    check: Callable[[], None] = lambda: None,
    remarks: Sequence[str] = (),
) -> int:
    """One host's fault does not stop the others."""
    try:
        steps = plan()
        if not steps:
            print(f"{name}: {'nothing to remove' if arguments.remove else 'set up already'}")
            return 0
        print(*(f"{name}: {step}" for step in [*steps, *filter(None, remarks)]), sep="\n")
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
