(package_clause name: (_) @package)
(package_object name: (_) @package)
(import_declaration) @import

[(block) (indented_block) (for_expression) (case_clause)] @scope
[(lambda_expression) (case_block)] @closure
(annotation) @decorator

(class_definition name: (_) @name body: (_)? @body) @class
(object_definition name: (_) @name body: (_)? @body) @class
(trait_definition name: (_) @name body: (_)? @body) @interface
(enum_definition name: (_) @name body: (_)? @body) @enum
(simple_enum_case name: (_) @name @static) @constant
(full_enum_case name: (_) @name) @class
(instance_expression "new" @name (template_body) @body) @class
(type_definition name: (_) @name type: (_)? @type) @alias
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(function_declaration name: (_) @name return_type: (_)? @type) @function
(val_definition pattern: (_) @name type: (_)? @type value: (_) @value) @variable
(var_definition pattern: (_) @name type: (_)? @type value: (_) @value) @variable
(val_declaration name: (_) @name type: (_) @type) @variable
(var_declaration name: (_) @name type: (_) @type) @variable
(given_definition name: (_) @name return_type: (_)? @type) @variable

(parameter name: (_) @name type: (_) @type default_value: (_)? @optional) @parameter
(parameter name: (_) @name type: (repeated_parameter_type) @variadic) @parameter
(class_parameter name: (_) @name @promoted type: (_) @type default_value: (_)? @optional) @parameter
(lambda_expression parameters: [(identifier) (wildcard)] @name @parameter)
(binding name: (_) @name type: (_)? @type) @parameter
(type_parameters name: (identifier) @name @type_parameter . bound: (upper_bound type: (_) @type)?)

(extension_definition (parameters (parameter name: (_) @name type: (_) @type) @local)) @extent
(enumerator . (_) @name "<-" . (_) @value) @element
(enumerator . (_) @name "=" . (_) @value) @local
(case_clause pattern: (_) @name @local)
