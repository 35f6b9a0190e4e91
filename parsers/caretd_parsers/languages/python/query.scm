(class_definition name: (_) @name body: (_) @body) @class
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(type_alias_statement
  left: (type [(identifier) @name (generic_type . (identifier) @name)]) right: (_) @type) @alias
(type_alias_statement left: (type (generic_type (type_parameter (type [
  (identifier) @shadow (splat_type (identifier) @shadow) (constrained_type . (type (identifier) @shadow))]))))) @extent
(decorator) @decorator
(lambda) @closure
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)
(return_statement (_) @returned)

(assignment left: [(identifier) (pattern_list) (tuple_pattern)] @name type: (_)? @type right: (_)? @value) @variable
(assignment
  left: (attribute object: (identifier) @_object attribute: (_) @name) type: (_)? @type right: (_)? @value
  (#any-of? @_object "self" "cls")) @attribute
(assignment
  left: (pattern_list (attribute object: (identifier) @_object attribute: (_) @name) @attribute) right: (_) @whole
  (#eq? @_object "self"))
(pattern_list (attribute object: (identifier) @_object attribute: (_) @name) @attribute (#eq? @_object "self"))

(parameters (identifier) @name @parameter)
(decorated_definition
  (decorator (identifier) @_decorator)
  definition: (function_definition parameters: (parameters . (identifier) @name @parameter @static))
  (#eq? @_decorator "staticmethod"))
(lambda_parameters (identifier) @name @parameter)
(parameters [(list_splat_pattern (_) @name) (dictionary_splat_pattern (_) @name)] @parameter @variadic)
(lambda_parameters [(list_splat_pattern (_) @name) (dictionary_splat_pattern (_) @name)] @parameter @variadic)
(default_parameter name: (_) @name value: (_) @value) @parameter
(typed_default_parameter name: (_) @name type: (_) @type) @parameter @optional
(typed_parameter
  . [(identifier) @name (list_splat_pattern (_) @name) @variadic (dictionary_splat_pattern (_) @name) @variadic]
  type: (_) @type) @parameter

(for_statement left: (_) @name right: (_) @value) @element
(for_in_clause left: (_) @name @hoisted right: (_) @value) @element
(named_expression name: (_) @name @outlasting value: (_) @value) @local
(with_statement . _ @entered (with_clause
  (with_item value: (as_pattern . (_) @value alias: (as_pattern_target [(identifier) (tuple)] @name))) @local))
(except_clause value: (as_pattern . (_) @type alias: (as_pattern_target (identifier) @name)) @local) @extent
(case_pattern (dotted_name . (identifier) @name .) @local)
(keyword_pattern (dotted_name . (identifier) @name .) @local)
(splat_pattern (identifier) @name @local)
(case_pattern (as_pattern (identifier) @name)) @local
(match_statement
  subject: [(identifier) (attribute)] @name
  body: (block (case_clause . (case_pattern (class_pattern . (dotted_name) @type))) @narrowed))
(case_pattern (as_pattern (case_pattern (class_pattern . (dotted_name) @type)) (identifier) @name)) @local
(call
  function: (identifier) @builtin arguments: (argument_list . [(identifier) (attribute)] @name . (_) @type)
  (#eq? @builtin "isinstance")) @test

[(import_statement) (import_from_statement)] @import
