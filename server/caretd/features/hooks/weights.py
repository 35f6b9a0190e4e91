"""Log-odds that a prompt needs code, for each unit of evidence. `python -m benchmarks.hooks fit` writes them."""

NEED: dict[str, float] = {
    "base": -4.98,
    "words_in_hit": 1.01,
    "words_in_name": 1.35,
    "share_in_name": -0.39,
    "phrase_in_hit": 0.29,
    "hit_is_source": 0.84,
    "unknown_words": -0.83,
    "points_at_hit": 2.55,
    "gives_path": 3.00,
    "has_code": 2.01,
    "length": 0.82,
    "asks_where": 2.41,
    "asks_for_change": 1.07,
    "reports_fault": 1.87,
    "about_the_project": 0.61,
    "general_question": -2.05,
    "about_the_process": -2.27,
}
