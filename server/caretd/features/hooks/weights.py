"""Log-odds that a prompt needs code, for each unit of evidence. `python -m benchmarks.hooks fit` writes them."""

NEED: dict[str, float] = {
    "base": -5.07,
    "words_in_hit": 1.04,
    "words_in_name": 1.23,
    "phrase_in_hit": 0.29,
    "hit_is_source": 0.86,
    "unknown_words": -0.77,
    "points_at_hit": 2.56,
    "gives_path": 3.00,
    "has_code": 2.01,
    "length": 0.91,
    "asks_where": 2.37,
    "asks_for_change": 1.08,
    "reports_fault": 1.87,
    "about_the_project": 0.60,
    "general_question": -2.05,
    "about_the_process": -2.28,
}
