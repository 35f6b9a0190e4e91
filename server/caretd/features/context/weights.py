"""Every number that ranks a candidate at a cursor.

The first four tables are log-odds for each unit of a feature; `python -m benchmarks.recall.fit --write` fits them.
The rest is set by judgement, because the gauge cannot see it.
"""

from __future__ import annotations

# Which member follows the dot.
MEMBER: dict[str, float] = {
    "against_type": -0.26,
    "arguments_at_hand": -0.36,
    "arguments_lacking": -0.83,
    "best_guess": -0.04,
    "bias": 1.34,
    "by_name_only": -1.23,
    "comes_next": 0.86,
    "common_name": -0.75,
    "constructor": -1.66,
    "doc_on_topic": 1.49,
    "files_using": 0.68,
    "guessed": 0.17,
    "has_result": -0.54,
    "home_imported": 0.33,
    "home_is_kin": 0.46,
    "in_kin_files": 0.17,
    "in_lookalikes": 0.77,
    "in_similar_code": 0.26,
    "in_test": -0.16,
    "inherited_from_afar": -0.54,
    "mostly_in_kin_files": 0.52,
    "mostly_near_lookalikes": 0.93,
    "namesakes": -0.77,
    "near_lookalikes": 0.56,
    "never_used": 1.85,
    "not_constructible": -0.45,
    "one_file_using": -0.18,
    "private": -2.33,
    "rare_words_on_topic": 1.35,
    "rare_words_out_of_sight": -0.49,
    "resolved": 1.08,
    "result_on_topic": 0.93,
    "returns_missing": 1.51,
    "returns_same": 0.75,
    "returns_unused_import": 0.32,
    "same_folder": 0.45,
    "seen_on_receiver": -0.1,
    "share_at_hand": 0.95,
    "share_of_uses": -0.13,
    "static": 0.03,
    "takes_unused_local": 0.4,
    "too_common": 0.0,
    "type": -2.66,
    "uses": -0.35,
    "words_in_sight": -0.85,
    "words_nearby": 0.75,
    "words_of_function": 0.48,
    "words_of_intent": 0.01,
    "words_of_missing": 2.28,
    "words_of_subject": -0.66,
}

# Which symbol a new statement or expression uses.
EXPRESSION: dict[str, float] = {
    "above": 0.95,
    "arguments_at_hand": -0.46,
    "arguments_lacking": -0.71,
    "below": -0.22,
    "beside_import": 0.24,
    "bias": -4.02,
    "by_name_only": -0.74,
    "called_on": 0.79,
    "comes_next": 0.92,
    "common_name": -0.65,
    "constructor": -1.42,
    "doc_on_topic": 2.13,
    "few_unused": 0.04,
    "field": 0.76,
    "files_using": 0.32,
    "guessed": -1.66,
    "has_result": -0.19,
    "home_imported": 0.36,
    "home_is_kin": -0.84,
    "imported": 0.03,
    "in_class": -0.41,
    "in_kin": -0.01,
    "in_kin_files": 0.25,
    "in_lookalikes": 0.91,
    "in_module": 0.02,
    "in_similar_code": 0.43,
    "in_test": -0.85,
    "inherited_from_afar": 0.31,
    "local": 0.8,
    "mostly_in_kin_files": -0.42,
    "mostly_near_lookalikes": 0.05,
    "namesakes": -0.6,
    "near_lookalikes": 0.62,
    "neighbour": 1.0,
    "never_used": 1.25,
    "not_constructible": -1.46,
    "of_unused_type": 1.17,
    "on_topic": -0.26,
    "one_file_using": -0.42,
    "own_field": 0.38,
    "own_member": 0.04,
    "private": -0.43,
    "rare_words_on_topic": 1.1,
    "rare_words_out_of_sight": -0.8,
    "result_on_topic": 0.74,
    "returns_missing": 0.99,
    "returns_same": 0.99,
    "returns_unused_import": -1.01,
    "same_folder": 0.44,
    "seen_on_receiver": 0.0,
    "share_at_hand": 0.49,
    "share_of_uses": 0.4,
    "static": -0.22,
    "takes_unused_local": 1.02,
    "too_common": 1.88,
    "topic": 0.48,
    "type": -1.56,
    "unused_import": 1.58,
    "unused_local": 0.35,
    "used_by_kin": -0.19,
    "uses": -0.64,
    "words_in_sight": -1.41,
    "words_nearby": 0.62,
    "words_of_function": 1.07,
    "words_of_intent": 0.17,
    "words_of_missing": 2.49,
    "words_of_subject": 0.04,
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
