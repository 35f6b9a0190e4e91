"""Every number that ranks a candidate at a cursor.

The first four tables are log-odds for each unit of a feature; `python -m benchmarks.recall.fit --write` fits them.
The rest is set by judgement, because the gauge cannot see it.
"""

from __future__ import annotations

# Which member follows the dot.
MEMBER: dict[str, float] = {
    "against_type": -0.25,
    "arguments_at_hand": -0.39,
    "arguments_lacking": -0.83,
    "best_guess": -0.04,
    "bias": 1.32,
    "by_name_only": -1.23,
    "comes_next": 0.89,
    "common_name": -0.76,
    "constructor": -1.69,
    "doc_on_topic": 1.57,
    "files_using": 0.68,
    "guessed": 0.17,
    "has_result": -0.54,
    "home_imported": 0.34,
    "home_is_kin": 0.41,
    "in_kin_files": 0.16,
    "in_lookalikes": 0.85,
    "in_similar_code": 0.22,
    "in_test": -0.16,
    "inherited_from_afar": -0.51,
    "mostly_in_kin_files": 0.58,
    "mostly_near_lookalikes": 0.88,
    "namesakes": -0.78,
    "near_lookalikes": 0.64,
    "never_used": 1.87,
    "not_constructible": -0.45,
    "one_file_using": -0.2,
    "private": -2.29,
    "rare_words_on_topic": 1.36,
    "rare_words_out_of_sight": -0.49,
    "resolved": 1.08,
    "result_on_topic": 0.92,
    "returns_missing": 1.51,
    "returns_same": 0.72,
    "returns_unused_import": 0.33,
    "same_folder": 0.47,
    "seen_on_receiver": -0.09,
    "share_at_hand": 0.96,
    "share_of_uses": -0.13,
    "static": 0.05,
    "takes_unused_local": 0.37,
    "too_common": 0.0,
    "type": -2.69,
    "uses": -0.35,
    "words_in_sight": -0.88,
    "words_nearby": 0.76,
    "words_of_function": 0.45,
    "words_of_intent": -0.0,
    "words_of_missing": 2.31,
    "words_of_subject": -0.64,
}

# Which symbol a new statement or expression uses.
EXPRESSION: dict[str, float] = {
    "above": 0.88,
    "arguments_at_hand": -0.21,
    "arguments_lacking": -0.72,
    "below": -0.13,
    "beside_import": 0.37,
    "bias": -4.14,
    "by_name_only": -0.9,
    "called_on": 0.63,
    "comes_next": 0.88,
    "common_name": -0.81,
    "constructor": -1.41,
    "doc_on_topic": 2.22,
    "few_unused": 0.02,
    "field": 0.83,
    "files_using": 0.63,
    "guessed": -1.62,
    "has_result": -0.21,
    "home_imported": 0.17,
    "home_is_kin": -0.82,
    "imported": 0.13,
    "in_class": -0.4,
    "in_kin": -0.03,
    "in_kin_files": 0.16,
    "in_lookalikes": 1.08,
    "in_module": 0.16,
    "in_similar_code": 0.34,
    "in_test": -1.05,
    "inherited_from_afar": -0.04,
    "local": 0.96,
    "mostly_in_kin_files": -0.07,
    "mostly_near_lookalikes": -0.0,
    "namesakes": -0.67,
    "near_lookalikes": 0.88,
    "neighbour": 1.04,
    "never_used": 1.52,
    "not_constructible": -1.49,
    "of_unused_type": 1.16,
    "on_topic": -0.26,
    "one_file_using": -0.31,
    "own_field": 0.32,
    "own_member": 0.32,
    "private": -0.55,
    "rare_words_on_topic": 1.09,
    "rare_words_out_of_sight": -0.77,
    "result_on_topic": 0.75,
    "returns_missing": 1.11,
    "returns_same": 0.99,
    "returns_unused_import": -1.06,
    "same_folder": 0.34,
    "seen_on_receiver": 0.0,
    "share_at_hand": 0.19,
    "share_of_uses": 0.4,
    "static": -0.21,
    "takes_unused_local": 1.03,
    "too_common": -0.0,
    "topic": 0.46,
    "type": -1.55,
    "unused_import": 1.5,
    "unused_local": 0.3,
    "used_by_kin": -0.22,
    "uses": -0.83,
    "words_in_sight": -1.38,
    "words_nearby": 0.69,
    "words_of_function": 1.05,
    "words_of_intent": 0.22,
    "words_of_missing": 2.39,
    "words_of_subject": 0.01,
}

# Which line of similar code is what comes at the cursor.
CONTINUATION: dict[str, float] = {
    "all_above": 2.33,
    "all_below": 0.55,
    "all_known": -0.77,
    "already_there": -3.04,
    "bias": -11.43,
    "both_sides": -0.81,
    "defines_missing": 2.64,
    "in_function": 1.19,
    "in_test": -0.71,
    "kinship": 0.53,
    "near_above": 0.03,
    "near_below": 1.41,
    "next_above": 1.51,
    "next_below": 0.67,
    "off_centre": -0.13,
    "outdented": -0.62,
    "own_file": 0.04,
    "place": 3.05,
    "repeats": 0.02,
    "resembles_neighbour": 0.56,
    "same_folder": 0.31,
    "same_function": 0.76,
    "same_indent": 0.6,
    "second_above": -0.28,
    "second_below": 0.83,
    "trivial": -3.05,
    "unknown_words": -1.5,
    "uses_import": 2.48,
    "uses_local": 1.44,
    "words": 1.06,
}

# Which existing call of a likely symbol is nearly the one that will be written.
EXAMPLE: dict[str, float] = {}

# The gauge hides only calls, of names that are new to the file and declared in another, and types nothing of them.
# So it would teach that fields, familiar names and the file's own symbols are never needed.
UNMEASURED: dict[str, float] = {
    "data": -1.5,
    "used_here": -1.5,
    "same_file": -2.0,
    "named_nearby": -1.0,
    "overridden": 1.0,
}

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
