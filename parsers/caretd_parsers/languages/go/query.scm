(package_clause (_) @package)
(import_spec name: (_)? @alias path: (_) @module) @import

[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (default_case) (type_case) (communication_case)] @scope
(func_literal) @closure
(function_type) @ignore

(type_spec name: (_) @name type: (_) @type) @alias
(type_alias name: (_) @name type: (_) @type) @alias
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @class
(type_spec name: (_) @name type: (interface_type "{" @body)) @interface
(field_declaration name: (_) @name type: (_) @type) @field
(method_elem name: (_) @name result: (_)? @type) @method
(function_declaration name: (_) @name result: (_)? @type body: (_)? @body) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name result: (_)? @type body: (_)? @body) @method
(var_spec name: (_) @name type: (_)? @type value: (_)? @value) @variable
(const_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @constant

(parameter_declaration name: (_) @name type: (_) @type) @parameter
(variadic_parameter_declaration name: (_) @name type: (_) @type) @parameter @variadic
(method_declaration receiver: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @receiver))
(function_declaration result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @local))
(method_declaration result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @local))
(method_declaration
  receiver: (_ (_ [(generic_type (type_arguments (_ (type_identifier) @shadow)))
                   (pointer_type (generic_type (type_arguments (_ (type_identifier) @shadow))))]))) @extent
(type_parameter_declaration name: (_) @name type: (_) @type) @type_parameter

(short_var_declaration left: (_) @name right: (_) @value) @local
(receive_statement left: (_) @name right: (_) @value) @local
(range_clause left: (_) @name right: (_) @value) @element
(type_switch_statement alias: (_) @name @local value: (_) @value)
(type_switch_statement alias: (_) @name (type_case . type: (_) @type . (statement_list)) @narrowed)
