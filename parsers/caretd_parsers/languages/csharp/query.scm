(file_scoped_namespace_declaration name: (_) @package)
(namespace_declaration name: (_) @package)
(using_directive) @import

[(block) (for_statement) (foreach_statement) (using_statement) (catch_clause) (switch_expression_arm)
 (query_expression)] @scope
[(lambda_expression) (anonymous_method_expression) (destructor_declaration) (conversion_operator_declaration)] @closure
(attribute_list) @decorator

(namespace_declaration name: (_) @name body: (_) @body) @namespace
(class_declaration name: (_) @name body: (_)? @body) @class
(struct_declaration name: (_) @name body: (_)? @body) @class
(record_declaration name: (_) @name body: (_)? @body) @class
(interface_declaration name: (_) @name body: (_)? @body) @interface
(class_declaration name: (_) @name (base_list [(identifier) (generic_name) (qualified_name)] @base)) @class
(struct_declaration name: (_) @name (base_list [(identifier) (generic_name) (qualified_name)] @base)) @class
(record_declaration name: (_) @name (base_list [(identifier) (generic_name) (qualified_name)] @base)) @class
(class_declaration name: (_) @name (base_list (primary_constructor_base_type type: (_) @base))) @class
(record_declaration name: (_) @name (base_list (primary_constructor_base_type type: (_) @base))) @class
(interface_declaration name: (_) @name (base_list [(identifier) (generic_name) (qualified_name)] @base)) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_member_declaration name: (_) @name @static value: (_)? @value) @constant
(extension_declaration (receiver_parameter type: (_) @name @type) (extension_body) @body) @extension
(delegate_declaration name: (_) @name) @interface
(method_declaration returns: (_) @type name: (_) @name body: (_)? @body) @method
(operator_declaration type: (_) @type "operator" @name body: (_)? @body) @method
(local_function_statement type: (_) @type name: (_) @name @hoisted body: (_)? @body) @function
(constructor_declaration name: (_) @name body: (_)? @body) @constructor
(property_declaration type: (_) @type name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @property
(indexer_declaration type: (_) @type "this" @name [(accessor_list) (arrow_expression_clause)] @body) @property
(event_declaration type: (_) @type name: (_) @name accessors: (_)? @body) @property
(field_declaration
  (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value .))) @field
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @field

(parameter type: (_)? @type name: (_) @name) @parameter
(parameter name: (_) @name "=") @parameter @optional
(parameter_list type: (array_type type: (_) @type) . name: (_) @name @parameter @variadic)
(record_declaration (parameter_list (parameter name: (_) @name @promoted) @parameter))
(implicit_parameter) @name @parameter
(type_parameter name: (_) @name) @type_parameter
(type_parameter_constraints_clause (identifier) @name (type_parameter_constraint type: (_) @type)) @type_parameter

(local_declaration_statement (variable_declaration type: (_) @type (variable_declarator . (_) @name (_)? @value .) @local))
(using_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value .) @local))
(for_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value .) @local))
(assignment_expression
  left: (declaration_expression (parenthesized_variable_designation) @name) right: (_) @value) @local
(foreach_statement type: (_)? @type left: (_) @name @element right: (_) @value)
(catch_declaration type: (_) @type name: (_) @name) @local
(declaration_pattern type: (_) @type name: (_) @name) @local
(declaration_expression type: (_) @type name: (identifier) @name) @local
(property_declaration type: (_) @type (accessor_list (accessor_declaration ["set" "init"] @name body: (_) @extent @implicit) @local))
(from_clause name: (_) @name @element "in" . (_) @value)
(join_clause name: (_) @name @element "in" . (_) @value)
(let_clause name: (_) @name "=" . (_) @value) @local
[(join_into_clause name: (_) @name @local) (query_expression name: (_) @name @local)]
(receiver_parameter type: (_) @type name: (_) @name) @local
(recursive_pattern type: (_) @type name: (identifier) @name) @local
