(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (scoped_identifier scope: (_) @module name: (_) @name) .) @import
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @star) @import

[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_rule)] @scope
[(lambda_expression) (static_initializer)] @closure
(class_body (block) @closure)
[(annotation) (marker_annotation)] @decorator

(class_declaration name: (_) @name body: (_) @body) @class
(class_declaration name: (_) @name superclass: (superclass (_) @base)) @class
(class_declaration name: (_) @name interfaces: (super_interfaces (type_list (_) @base))) @class
(object_creation_expression "new" @name type: (_) @base (class_body) @body) @class
(record_declaration name: (_) @name body: (_) @body) @class
(record_declaration name: (_) @name interfaces: (super_interfaces (type_list (_) @base))) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(interface_declaration name: (_) @name (extends_interfaces (type_list (_) @base))) @interface
(annotation_type_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_declaration name: (_) @name interfaces: (super_interfaces (type_list (_) @base))) @enum
(enum_constant name: (_) @name @static body: (_)? @body) @constant
(method_declaration type: (_) @type name: (_) @name body: (_)? @body) @method
(annotation_type_element_declaration type: (_) @type name: (_) @name) @method
(constructor_declaration name: (_) @name body: (_) @body) @constructor
(compact_constructor_declaration name: (_) @name body: (_) @body) @constructor
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value)) @variable
(constant_declaration
  type: (_) @type declarator: (variable_declarator name: (_) @name @static value: (_)? @value)) @constant

(formal_parameter type: (_) @type name: (_) @name) @parameter
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name @promoted) @parameter))
(spread_parameter (_) @type . (variable_declarator name: (_) @name)) @parameter @variadic
(lambda_expression parameters: (identifier) @name @parameter)
(inferred_parameters (identifier) @name @parameter)
(type_parameter (type_identifier) @name (type_bound . (_) @type)?) @type_parameter

(local_variable_declaration
  type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value)) @local
(enhanced_for_statement type: (_) @type name: (_) @name @element value: (_) @value)
(resource type: (_) @type name: (_) @name value: (_) @value) @local
(catch_formal_parameter (catch_type) @type name: (_) @name) @local
(instanceof_expression right: (_) @type name: (_) @name) @local @tested
(record_pattern_component . (_) @type (identifier) @name @component) @local
(type_pattern . (_) @type (identifier) @name) @local
