(assignment_statement
  (variable_list . (identifier) @alias .)
  (expression_list
    . [(function_call name: (identifier) @_require (arguments . (string (string_content) @module) .))
       (dot_index_expression
         table: (function_call name: (identifier) @_require (arguments . (string (string_content) @module) .))
         field: (_) @name)])
  (#eq? @_require "require")) @import
(function_call name: (identifier) @_require arguments: (arguments . (string (string_content) @module) .)
  (#eq? @_require "require")) @import
(chunk (return_statement (expression_list . [(identifier) (function_call) (table_constructor)] @exported .)) @import)

[(do_statement) (for_statement) (while_statement) (repeat_statement)] @scope
[(if_statement (block) @scope) (elseif_statement) @scope (else_statement) @scope]
(function_definition) @closure

((comment) @name @header @class (#match? @name "^--- ?@class +[(A-Za-z_]"))
((comment content: (_) @name @owner) @header @field (#match? @name "^- ?@field +[A-Za-z_]"))
((comment) @name @header @alias (#match? @name "^--- ?@alias +[A-Za-z_]"))

(function_declaration name: (identifier) @name (parameters) @header) @function
(function_declaration name: (dot_index_expression table: (_) @owner field: (_) @name @static) (parameters) @header) @function
(function_declaration name: (method_index_expression table: (_) @owner method: (_) @name) (parameters) @header) @function
(variable_declaration (variable_list (identifier) @name)) @variable
(assignment_statement (variable_list . (identifier) @name .) (expression_list . (_) @value)) @variable
(assignment_statement (variable_list . (identifier) (identifier)) @name (expression_list) @value) @variable
(assignment_statement
  (variable_list . (dot_index_expression table: (identifier) @owner field: (_) @name) .)
  (expression_list . (_) @value)
  (#not-eq? @name "__index")) @field
(assignment_statement
  (variable_list . (dot_index_expression table: (identifier) @_object field: (_) @name) .)
  (expression_list . (_) @value)
  (#eq? @_object "self") (#not-eq? @name "__index")) @attribute
(assignment_statement (variable_list . (identifier) @name .) (expression_list . (function_definition (parameters) @header))) @function
(assignment_statement
  (variable_list . (dot_index_expression table: (identifier) @owner field: (_) @name @static) .)
  (expression_list . (function_definition (parameters) @header))
  (#not-eq? @owner "self")) @function
(assignment_statement (expression_list . (table_constructor (field name: (identifier) @name value: (_) @value) @field)))
(assignment_statement
  (expression_list . (table_constructor (field name: (identifier) @name value: (function_definition (parameters) @header)) @method)))
(chunk
  (return_statement
    (expression_list (table_constructor (field name: (identifier) @name value: (function_definition (parameters) @header)) @function))))
(return_statement (expression_list . (_) @returned))

(parameters (identifier) @name @parameter)
(for_generic_clause (variable_list) @name (expression_list . (_) @value)) @element
(for_numeric_clause name: (_) @name) @local
(function_call
  name: (identifier) @_function arguments: (arguments . (identifier) @name . (_) @metatable)
  (#eq? @_function "setmetatable")) @local
