[(library_import) (library_export) (part_directive) (part_of_directive)] @import

[(block) (for_statement) (for_element) (try_statement) (switch_expression_case)] @scope
(function_expression) @closure
(annotation) @decorator
(function_type) @ignore

(class_definition name: (_) @name body: (_) @body) @class
(class_definition (mixin_application_class (identifier) @name)) @class
(mixin_declaration (identifier) @name (class_body) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_constant name: (_) @name @static) @constant
(extension_declaration class: (type_identifier) @name @type body: (_) @body) @extension
(extension_type_declaration name: (_) @name body: (_) @body) @class
(type_alias (type_identifier) @name "=" . (_) @type) @alias
[(function_signature name: (_) @name) (operator_signature "operator" @name)] @function
[(getter_signature name: (_) @name) (setter_signature name: (_) @name)] @property
[(constructor_signature . (identifier) @name) (constant_constructor_signature (const_builtin) . (_) @name)
 (factory_constructor_signature . (identifier) @name)
 (redirecting_factory_constructor_signature "factory" . (identifier) @name)] @constructor
[(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)] @variable
(initialized_variable_definition name: (_) @name) @variable

(formal_parameter (identifier) @name) @parameter
(type_parameter . (type_identifier) @name (type_bound . (_) @type)?) @type_parameter
(for_loop_parts name: (_) @name value: (_) @value) @element
(catch_parameters (identifier) @name @local)
(pattern_variable_declaration (_ [(constant_pattern (identifier) @name @local) (_ (constant_pattern (identifier) @name @local))]))
(for_loop_parts (_ [(constant_pattern (identifier) @name @local) (_ (constant_pattern (identifier) @name @local))]))
(variable_pattern (identifier) @name) @local
(type_test_expression . (identifier) @name (type_test (is_operator) @_is . (type_identifier) @type) (#eq? @_is "is")) @test
