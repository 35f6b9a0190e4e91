(package_header (qualified_identifier) @package)
(file_annotation
  (constructor_invocation (user_type) @_name (value_arguments (value_argument (string_literal (string_content) @exported))))
  (#eq? @_name "JvmName")) @import
(import (qualified_identifier) @module) @import

[(block) (for_statement) (catch_block) (when_expression) (when_entry)] @scope
[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @closure
(annotation) @decorator
(function_type) @ignore

(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @class
(class_declaration "interface" name: (_) @name) @interface
(class_declaration (modifiers (class_modifier "enum")) name: (_) @name) @enum
(object_declaration name: (_) @name (class_body)? @body) @class
(object_literal "object" @name (class_body) @body) @class
(enum_entry (identifier) @name @static (class_body)? @body) @constant
(type_alias type: (identifier) @name "=" . (_) @type) @alias
(function_declaration name: (_) @name (function_body)? @body) @function
(function_declaration name: (_) @name (function_value_parameters) . ":" . (_) @type) @function
(function_declaration (user_type) @owner . "." . name: (_) @name) @function
(function_declaration (nullable_type) @owner . "." . name: (_) @name) @function
(function_declaration name: (_) @name (function_body "=" . (_) @returns)) @function
(secondary_constructor "constructor" @name (block)? @body) @constructor
(property_declaration (variable_declaration (identifier) @name)) @variable
(property_declaration (variable_declaration (identifier) @name ":" . (_) @type)) @variable
(property_declaration (variable_declaration (identifier) @name) "=" . (_) @value) @variable
(property_declaration
  (variable_declaration (identifier) @name)
  (property_delegate (call_expression (annotated_lambda (lambda_literal (_) @returns .))))) @variable
(property_declaration (variable_declaration (identifier) @name) (getter (function_body "=" . (_) @returns))) @variable
(property_declaration (user_type) @owner . "." . (variable_declaration (identifier) @name)) @variable

(parameter (identifier) @name ":" . (_) @type) @parameter
(class_parameter (identifier) @name . ":" . (_) @type) @parameter
(function_value_parameters (parameter . (identifier) @name) @parameter . "=" @optional)
(function_value_parameters ((parameter_modifiers) @variadic (#match? @variadic "vararg")) . (parameter . (identifier) @name) @parameter)
(class_parameter (identifier) @name . ":" "=" @optional) @parameter
(class_parameter ["val" "var"] @promoted . (identifier) @name) @parameter
(setter (identifier) @name @parameter)
(lambda_parameters (variable_declaration (identifier) @name) @parameter)
(lambda_parameters (variable_declaration (identifier) @name ":" . (_) @type) @parameter)
(lambda_literal "{" @name @parameter . (statement)) @implicit
(annotated_lambda (lambda_literal "}" @name @receiver) @lambda)
(call_expression
  [(navigation_expression . (_) @value (identifier) @_scoping .)
   (call_expression (identifier) @_scoping (value_arguments . (value_argument) @value .))]
  . (annotated_lambda (lambda_literal "}" @name @receiver))
  (#any-of? @_scoping "apply" "run" "with"))
(type_parameter (identifier) @name (user_type)? @type) @type_parameter

(for_statement (variable_declaration (identifier) @name) @element "in" . (_) @value)
(for_statement (multi_variable_declaration (variable_declaration (identifier) @name) @element) "in" . (_) @value)
(property_declaration (multi_variable_declaration (variable_declaration (identifier) @name) @local) "=" . (_) @value)
(when_subject (variable_declaration (identifier) @name) @local "=" . (_) @value)
(catch_block (identifier) @name @local . ":" . (_) @type)
(is_expression left: [(identifier) (navigation_expression)] @name right: (_) @type) @test
(when_expression (when_subject (identifier) @name) (when_entry (type_test "is" (_) @type)) @narrowed)
