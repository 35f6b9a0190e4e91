[(function_type) (constructor_type) (call_signature) (construct_signature) (index_signature)] @ignore
(extends_clause type_arguments: (_) @ignore)
(constraint (object_type) @ignore)

(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(type_alias_declaration name: (_) @name value: (_) @type) @alias
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_body [(property_identifier) @name (enum_assignment name: (_) @name value: (_) @value)] @constant)
(internal_module name: (_) @name body: (_) @body) @namespace
(module name: [(identifier) (nested_identifier)] @name body: (_) @body) @namespace
(function_signature name: (_) @name) @function
(method_signature name: (_) @name) @method
(abstract_method_signature name: (_) @name) @method
(property_signature name: (_) @name type: (_)? @type) @field

(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @field
(public_field_definition
  name: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method
(variable_declarator
  name: (_) @name type: (_) @type value: (_)? @value) @variable
(variable_declarator
  name: (identifier) @name
  type: (_)
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(variable_declarator
  value: [(as_expression . (object (pair key: (property_identifier) @name value: (_) @value) @field))
          (satisfies_expression . (object (pair key: (property_identifier) @name value: (_) @value) @field))])
(pair
  key: (property_identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method

(assignment_expression "using" left: (identifier) @name right: (_) @value) @variable

(required_parameter
  pattern: [(identifier) @name (object_pattern) @name (array_pattern) @name (rest_pattern (_) @name)]
  type: (_)? @type value: (_)? @value) @parameter
(optional_parameter pattern: (_) @name type: (_)? @type) @parameter @optional
(required_parameter [(accessibility_modifier) "readonly"] @promoted pattern: (_) @name) @parameter
(optional_parameter [(accessibility_modifier) "readonly"] @promoted pattern: (_) @name) @parameter
(type_parameter name: (_) @name constraint: (constraint (_) @type)?) @type_parameter
; Names such as `T` and `TKey` hide nothing.
([(arrow_function (type_parameters (type_parameter name: (_) @shadow)))
  (function_type (type_parameters (type_parameter name: (_) @shadow)))
  (index_signature (mapped_type_clause name: (_) @shadow))
  (conditional_type right: [(infer_type . (_) @shadow) (_ (infer_type . (_) @shadow)) (_ (_ (infer_type . (_) @shadow)))])] @extent
  (#match? @shadow "^[A-Z][a-z]"))
