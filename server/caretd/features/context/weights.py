"""Every number that ranks a candidate at a cursor.

The first four tables are log-odds for each unit of a feature; `python -m benchmarks.recall.fit --write` fits them.
The rest is set by judgement, because the gauge cannot see it.
"""

from __future__ import annotations

# Which member follows the dot.
MEMBER: dict[str, float] = {
    "against_type": -0.15,
    "arguments_at_hand": -0.31,
    "arguments_lacking": -0.76,
    "best_guess": -0.07,
    "bias": 1.15,
    "by_name_only": -1.29,
    "comes_next": 0.78,
    "common_name": -0.7,
    "constructor": -1.58,
    "doc_on_topic": 1.51,
    "files_using": 0.62,
    "guessed": 0.16,
    "has_result": -0.55,
    "home_imported": 0.32,
    "home_is_related": 0.52,
    "in_lookalikes": 1.13,
    "in_related_files": 0.2,
    "in_similar_code": 0.05,
    "in_test": -0.14,
    "inherited_from_afar": -0.52,
    "mostly_in_related_files": 0.52,
    "mostly_near_lookalikes": 0.74,
    "namesakes": -0.9,
    "near_lookalikes": 0.73,
    "never_used": 1.81,
    "not_constructible": -0.45,
    "one_file_using": -0.2,
    "private": -2.32,
    "rare_words_on_topic": 1.4,
    "rare_words_out_of_sight": -0.48,
    "resolved": 1.15,
    "result_on_topic": 0.78,
    "returns_missing": 1.55,
    "returns_same": 0.82,
    "returns_unused_import": 0.17,
    "same_folder": 0.39,
    "seen_on_receiver": -0.09,
    "share_at_hand": 0.95,
    "share_of_uses": -0.07,
    "static": -0.03,
    "takes_unused_local": 0.39,
    "too_common": 0.0,
    "type": -2.76,
    "uses": -0.38,
    "words_in_sight": -0.79,
    "words_nearby": 0.63,
    "words_of_function": 0.33,
    "words_of_intent": -0.04,
    "words_of_missing": 2.07,
    "words_of_subject": -0.62,
}

# Which symbol a new statement or expression uses.
EXPRESSION: dict[str, float] = {
    "above": 0.62,
    "arguments_at_hand": -0.24,
    "arguments_lacking": -0.71,
    "below": 0.02,
    "beside_import": 0.26,
    "bias": -4.18,
    "by_name_only": -0.82,
    "called_on": 0.58,
    "comes_next": 0.96,
    "common_name": -0.77,
    "constructor": -1.48,
    "doc_on_topic": 1.66,
    "few_unused": 0.08,
    "few_unused_at_the_end": -0.34,
    "field": 1.0,
    "files_using": 0.53,
    "guessed": -1.18,
    "has_result": -0.28,
    "home_imported": 0.29,
    "home_is_related": -0.74,
    "imported": 1.06,
    "imported_at_the_end": -1.65,
    "in_class": -0.57,
    "in_lookalikes": 1.12,
    "in_module": 0.25,
    "in_related": -0.06,
    "in_related_files": 0.23,
    "in_similar_code": 0.06,
    "in_test": -1.05,
    "inherited_from_afar": -0.26,
    "local": 1.23,
    "mostly_in_related_files": -0.2,
    "mostly_near_lookalikes": 0.07,
    "namesakes": -0.5,
    "near_lookalikes": 0.94,
    "neighbour": 1.19,
    "never_used": 1.55,
    "not_constructible": -1.48,
    "of_unused_type": 1.3,
    "on_topic": -0.17,
    "one_file_using": -0.28,
    "own_field": 0.29,
    "own_member": 0.46,
    "private": -0.64,
    "rare_words_on_topic": 1.14,
    "rare_words_out_of_sight": -0.8,
    "result_on_topic": 0.74,
    "returns_missing": 0.53,
    "returns_same": 1.07,
    "returns_unused_import": -1.24,
    "same_folder": 0.36,
    "seen_on_receiver": 0.0,
    "share_at_hand": 0.25,
    "share_of_uses": 0.45,
    "static": -0.24,
    "takes_unused_local": 0.97,
    "too_common": -0.0,
    "topic": 0.35,
    "type": -1.78,
    "unused_import": 1.71,
    "unused_import_at_the_end": -0.48,
    "unused_local": 0.11,
    "used_by_related": -0.07,
    "uses": -0.79,
    "words_in_sight": -1.42,
    "words_nearby": 0.37,
    "words_of_function": 1.34,
    "words_of_intent": 0.33,
    "words_of_missing": 2.26,
    "words_of_subject": 0.1,
}

# Which line of similar code is what comes at the cursor.
CONTINUATION: dict[str, float] = {
    "all_above": 2.3,
    "all_below": 0.46,
    "all_in_scope": 0.55,
    "all_known": -0.54,
    "alone": 0.07,
    "already_there": -2.39,
    "assigns": 0.65,
    "assigns_again": -0.15,
    "at_hand": 2.51,
    "bias": -11.1,
    "both_sides": -0.75,
    "defines_missing": 3.01,
    "in_function": -1.99,
    "in_test": -1.01,
    "leaves": 0.56,
    "leaves_after_condition": 0.85,
    "matching_line": 1.47,
    "near_above": -0.05,
    "near_below": 1.43,
    "next_above": 1.19,
    "next_below": 0.2,
    "no_statement": -1.86,
    "off_centre": -0.11,
    "on_topic": 2.14,
    "out_of_scope": -1.68,
    "outdented": -0.34,
    "own_file": 0.51,
    "place": 2.21,
    "relatedness": 0.26,
    "repeats": 0.02,
    "resembles_neighbour": -0.43,
    "same_folder": 0.26,
    "same_function": 0.74,
    "same_indent": 0.51,
    "second_above": -0.33,
    "second_below": 0.86,
    "trivial": -1.55,
    "unknown_words": -0.88,
    "uses_import": 1.47,
    "uses_local": 0.99,
    "words": 0.9,
}

# Which existing call of a likely symbol is nearly the one that will be written.
EXAMPLE: dict[str, float] = {
    "bias": -2.64,
    "goes_on": -0.42,
    "in_function": 0.55,
    "in_test": -0.26,
    "relatedness": 0.82,
    "namesakes": -0.12,
    "other_receiver": 0.29,
    "own_file": 0.93,
    "place": 2.16,
    "repeats": 0.06,
    "rivals": -0.4,
    "same_receiver": 0.76,
    "symbol": 0.88,
    "unknown_words": -1.02,
    "uses_local": 1.04,
    "words_of_other_functions": -1.01,
}

# The gauge hides only calls, of names that are new to the file and declared in another, and types nothing of them.
# So it would teach that fields, familiar names and the file's own symbols are never needed.
UNMEASURED: dict[str, float] = {
    "data": -1.5,
    "used_here": -1.5,
    "same_file": -2.0,
    "named_nearby": -1.0,
    "overridden": 1.0,
}

# What a function will surely call need not be its next line. This makes the best chances true on the fitted cases.
DOUBT_AT_THE_END = 0.6

# How much each kind of prediction counts, by what is at the cursor.
NEXT_SYMBOL = {"member": 1.0, "line": 1.0, "expression": 1.0, "call": 0.15, "comment": 0.3}
# For a line without the receiver or the callee that is typed.
NEXT_LINE = {"member": 0.1, "line": 1.0, "expression": 0.6, "call": 0.1, "comment": 0.3}
LEAST_CHANCE = 0.0005  # a prediction below it is not even offered

CALLEE = 0.95
OUTER_CALLEE = 0.4
CURRENT_PARAMETER_TYPE = 0.3
OTHER_PARAMETER_TYPE = 0.08
CALL_SITE = 0.12  # of its symbol's chance: the best example shows how a call is written, even if it is not copied
IMPORT_LINE = 0.2  # of its symbol's chance
NAMED_AT_CURSOR = 0.6
USED_NEARBY = 0.03  # on the next line; less further away
OVERRIDDEN = 0.3
CALLER = 0.5  # of the function being edited
TEST = 0.4
IMPORTS = 0.25
NEWEST_EDIT = 0.3
ASKED_FOR_EDIT = 0.9
EDITED_ODDS = 3.0  # a symbol that was just changed in another file is so much likelier to be used
OPEN_FILE = 0.02
DIAGNOSTIC = 0.6
PROJECT = 0.1
PINNED = 1.0


def symbol_weights(*, is_member: bool) -> dict[str, float]:
    return (MEMBER if is_member else EXPRESSION) | UNMEASURED
