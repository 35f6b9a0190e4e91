"""What a framework calls its routers and their methods."""

import re
from dataclasses import dataclass

from caretd_index.frameworks.routing.route import ANY_METHOD


@dataclass(frozen=True)
class RouterRules:
    """Each of the strings of names has spaces between them."""

    family: str
    library: str  # see `Project.is_from`
    words: str  # that a file has if it imports the library
    syntax: re.Pattern[str]
    apps: str  # the functions and types that make a router which is served
    verbs: str  # methods that are named after an HTTP method, or serve any
    parts: str = ""  # those that make one which must be mounted
    adders: str = ""  # methods that are given the HTTP methods
    default_method: str = ANY_METHOD
    groups: str = ""  # methods that give a router, or pass one to a closure, under the prefix that they are given
    scopes: str = ""  # those that do so without a prefix
    mounts: str = ""
    mounts_apps: bool = False  # what is mounted is made as the served router is
    mounts_middleware: bool = False
    prefix_label: str = ""  # in a maker, and in a mount
    mount_replaces_prefix: bool = False
    keeps_slash: bool = True
    name_label: str = ""  # a route's name, which is otherwise its handler's. Without it, routes have no names
    is_router_itself: bool = False  # the package has a default one
