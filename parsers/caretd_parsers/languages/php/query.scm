(namespace_definition name: (_) @package)
(namespace_use_clause) @import
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @import

[(anonymous_function) (arrow_function)] @closure
(attribute_list) @decorator

(class_declaration name: (_) @name body: (_) @body) @class
(anonymous_class "class" @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(trait_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(use_as_clause "as" (name) @name) @method
(enum_case name: (_) @name @static) @constant
(const_declaration (const_element . (name) @name @static (_) @value)) @constant
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(method_declaration name: (_) @name return_type: (_)? @type body: (_)? @body) @method
(property_declaration type: (_)? @type (property_element name: (_) @name default_value: (_)? @value)) @field
(assignment_expression
  left: (member_access_expression object: (variable_name) @_object name: (name) @name) right: (_) @value
  (#eq? @_object "$this")) @attribute
(return_statement (_) @returned)

(simple_parameter type: (_)? @type name: (_) @name default_value: (_)? @optional) @parameter
(variadic_parameter name: (_) @name) @parameter @variadic
(property_promotion_parameter type: (_)? @type name: (_) @name @promoted default_value: (_)? @optional) @parameter

(assignment_expression left: (variable_name) @name right: (_) @value) @local
(assignment_expression left: (list_literal (variable_name) @name @local @part) right: (_) @value)
(foreach_statement (_) @value . "as" . (variable_name) @name @element)
(foreach_statement (_) @value . "as" . (by_ref (variable_name) @name @element))
(foreach_statement (_) @value . "as" . (pair (variable_name) @name @element .))
(foreach_statement "as" . (pair . (variable_name) @name @local))
(list_literal (variable_name) @name @local)
(static_variable_declaration name: (_) @name value: (_)? @value) @local
(catch_clause type: (_) @type name: (_) @name @local)
(binary_expression left: (variable_name) @name "instanceof" right: [(name) (qualified_name)] @type) @test
