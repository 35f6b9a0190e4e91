; What JavaScript and TypeScript share.

[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
[(arrow_function) (class_static_block)] @closure
[(function_expression) (generator_function)] @closure @detached
(decorator) @decorator
(return_statement (_) @returned)
(arrow_function body: (expression) @returned)

(class_declaration name: (_) @name body: (_) @body) @class
(variable_declarator name: (_) @_variable value: (class name: (_) @shadow) @extent (#not-eq? @_variable @shadow))
(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(method_definition name: (_) @name body: (_) @body) @method

(variable_declaration (variable_declarator name: (_) @name @outlasting) @variable)
(variable_declarator name: (_) @name value: (_)? @value) @variable
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]
) @function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
(assignment_expression left: [(identifier) (object_pattern) (array_pattern)] @name right: (_) @value) @assigned
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @attribute

; The members of an object literal that has a name.
(variable_declarator
  value: (object [(pair key: (property_identifier) @name value: (_) @value) (shorthand_property_identifier) @name] @field))
(export_statement
  value: (object [(pair key: (property_identifier) @name value: (_) @value) (shorthand_property_identifier) @name] @field))
(pair
  key: (property_identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method

(export_statement "default" @name value: [(object) (call_expression) (new_expression)] @value) @variable
(export_statement
  "default" @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(export_statement "default" @name value: (class body: (_) @body)) @class

; CommonJS and prototypes.
(assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name) right: (_) @value
  (#any-of? @_object "exports" "module.exports")) @variable
(assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]
  (#any-of? @_object "exports" "module.exports")) @function
(assignment_expression
  left: (member_expression property: (_) @name) @_target
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]
  (#eq? @_target "module.exports")) @function
(assignment_expression
  left: (_) @_target right: (function_expression name: (_) @name body: (_) @body)
  (#eq? @_target "module.exports")) @function
(assignment_expression
  left: (_) @_target right: (class name: (_) @name body: (_) @body) (#eq? @_target "module.exports")) @class
(assignment_expression
  left: (_) @_target
  right: (object
    [(method_definition name: (_) @name body: (_) @body)
     (pair key: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])] @function)
  (#eq? @_target "module.exports"))
(program
  (expression_statement
    (assignment_expression
      left: (member_expression object: (identifier) @owner property: (_) @name)
      right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function)
  (#not-match? @owner "^(exports|module|window|globalThis)$"))
(assignment_expression
  left: (member_expression object: (member_expression object: (_) @owner property: (_) @_via) property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]
  (#eq? @_via "prototype")) @method

(arguments (function_expression name: (_) @name @local))
(arrow_function parameter: (_) @name @parameter)
(for_in_statement left: (_) @name @element "of" right: (_) @value)
(for_in_statement left: (_) @name @local "in")
(catch_clause parameter: (_) @name @local)
(binary_expression left: [(identifier) (member_expression)] @name "instanceof" right: (_) @type) @test
(call_expression
  function: (_) @guard arguments: (arguments . [(identifier) (member_expression)] @name)
  (#match? @guard "(^|[.])is[A-Z]")) @test

[(import_statement) (export_statement)] @import
(variable_declarator
  value: [(call_expression function: (identifier) @_function arguments: (arguments (string)))
          (member_expression object: (call_expression function: (identifier) @_function arguments: (arguments (string))))]
  (#eq? @_function "require")) @import
(variable_declarator value: (await_expression (call_expression function: (import) arguments: (arguments (string))))) @import
(assignment_expression left: (member_expression) @_target (#eq? @_target "module.exports")) @import
