"""Where the fit starts, and what it is held near: there are few cases, and some evidence is in only a handful."""

from __future__ import annotations

from caretd_index.search.ranking import RankingModel

# A case counts for this much against the priors.
QUESTION_EVIDENCE = 2.0
REPORT_EVIDENCE = 1 / 6

# The cosines were set by a sweep over both gauges with the default model. The fit runs without one, and keeps them.
QUESTIONS = RankingModel(
    of_files={
        "best_passage": 0.4,
        "best_words": 2,
        "cosine": 13,
        "named_lines": 1,
        "stem_from_title": 1,
        "title_in_folders": 1.5,
        "title_in_stem": 1.5,
        "title_in_symbols": 1,
        "via_literal": 1,
        "via_message": 2,
        "via_name_in_title": 1,
        "via_path": 3,
        "via_the_name": 9,
        "via_words_as_name": 0.5,
        "words": 2,
    },
    of_passages={
        "cosine": 5,
        "name_from_title": 1,
        "title_in_name": 1,
        "title_in_owner": 1,
        "via_literal": 2,
        "via_message": 3,
        "via_name_in_title": 1,
        "via_the_name": 8,
        "via_words_as_name": 0.5,
        "words": 4,
    },
)
_POINTERS = {"via_frame": 1, "via_innermost_frame": 1, "via_literal": 1, "via_message": 1, "via_name_in_title": 1}
_STEPS = {"via_documented": 0.2, "via_tested": 0.3, "via_used_by_match": 0.3, "via_used_by_named": 0.5}
REPORTS = RankingModel(
    of_files={
        **_POINTERS,
        **_STEPS,
        "best_called_by_named": 0.3,
        "best_code_words": 0.3,
        "best_passage": 0.2,
        "best_title_words": 0.5,
        "best_words": 1,
        "cosine": 1,
        "folder_words": 0.5,
        "mean_branches": 0.5,
        "mean_code_share": 0.5,
        "module_named": 1,
        "namesake_words": 0.5,
        "stem_from_text": 0.3,
        "stem_from_title": 0.5,
        "text_in_path": 0.5,
        "title_in_folders": 1,
        "title_in_stem": 1,
        "title_words": 1,
        "via_name_in_code": 0.4,
        "via_name_in_prose": 0.7,
        "via_path": 1.5,
        "via_words_as_name": 0.5,
        "words": 2,
    },
    of_passages={
        **_POINTERS,
        **_STEPS,
        "branches": 0.5,
        "called_by_match": 0.3,
        "called_by_named": 0.5,
        "calls": 0.3,
        "code_share": 0.3,
        "cosine": 1,
        "function": 1,
        "length": 0.3,
        "name_from_text": 0.3,
        "name_from_title": 0.3,
        "owner_named": 0.5,
        "rare_words": 1,
        "rare_words_in_file": 0.5,
        "text_in_name": 0.5,
        "title_in_name": 1,
        "title_in_owner": 1,
        "title_words": 1,
        "uses_named": 0.3,
        "via_name_in_code": 0.5,
        "via_name_in_prose": 1,
        "via_words_as_name": 0.5,
        "words": 1,
    },
)
