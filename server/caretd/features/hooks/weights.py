"""Log-odds that a prompt needs code, for each unit of evidence. `python -m benchmarks.hooks fit` writes them."""

NEED: dict[str, float] = {
    "base": -4.0,
    "words_in_hit": 1.0,
    "share_in_hit": 1.0,
    "words_in_name": 1.0,
    "share_in_name": 1.0,
    "unknown_words": -2.0,
    "points_at_hit": 2.0,
    "names_hit": 1.0,
    "gives_path": 3.0,
    "has_code": 2.0,
    "length": 1.0,
    "asks_where": 2.0,
    "asks_for_change": 1.0,
    "reports_fault": 1.0,
    "about_the_project": 1.0,
    "general_question": -2.0,
    "about_the_process": -2.0,
}
