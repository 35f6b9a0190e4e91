(import_declaration (identifier) @module) @import

[(for_statement) (if_statement) (while_statement) (switch_entry) (catch_block) (do_statement)] @scope
[(lambda_literal) (computed_property) (willset_didset_block) (subscript_declaration) (deinit_declaration)] @closure
(modifiers (attribute) @decorator)

(pattern (value_binding_pattern) bound_identifier: (_) @name @local) ; unless it is a protocol's property
(class_declaration "class" . (type_identifier) @name body: (_) @body) @class
(class_declaration ["struct" "actor"] . (type_identifier) @name body: (_) @body) @class
(class_declaration "enum" . (type_identifier) @name body: (_) @body) @enum
(class_declaration "extension" . (user_type (type_identifier) @name .) body: (_) @body) @extension
(protocol_declaration (type_identifier) @name body: (_) @body) @interface
(typealias_declaration "typealias" . (type_identifier) @name "=" . (_) @type) @alias
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @alias
(enum_entry name: (simple_identifier) @name @static) @constant
(function_declaration "func" . (simple_identifier) @name body: (_) @body) @function
(protocol_function_declaration "func" . (simple_identifier) @name) @method
(init_declaration "init" @name) @constructor
(init_declaration "init" @name body: (_) @body) @constructor
(property_declaration (pattern bound_identifier: (_) @name)) @variable
(property_declaration (pattern bound_identifier: (_) @name) . (type_annotation) @type) @variable
(property_declaration (pattern bound_identifier: (_) @name) . "=" . (_) @value) @variable
(property_declaration (pattern bound_identifier: (_) @name) (computed_property) @body) @variable
(protocol_property_declaration (pattern bound_identifier: (_) @name) (type_annotation) @type) @property

(parameter (simple_identifier) @name . ":" (_) @type .) @parameter
(parameter . (simple_identifier) @label (simple_identifier) @name . ":") @parameter
(parameter . (simple_identifier) @label @name . ":") @parameter
(parameter (simple_identifier) @name . ":" (_) @type . "..." @variadic) @parameter
((parameter (simple_identifier) @name . ":") @parameter . "=" @optional)
(lambda_parameter . (simple_identifier) @name .) @parameter
(lambda_parameter (simple_identifier) @name . ":" (_) @type .) @parameter
(lambda_literal "{" @name @parameter !type) @implicit
(type_parameter . (type_identifier) @name (user_type)? @type) @type_parameter

(property_declaration (pattern (pattern (simple_identifier) @name) @local @part) . "=" . (_) @value)
(for_statement item: (pattern bound_identifier: (_) @name) @element collection: (_) @value)
(for_statement item: (pattern (pattern (simple_identifier) @name) @element @part) collection: (_) @value)
(if_statement bound_identifier: (_) @name @local . "=" . (_) @value)
(if_statement bound_identifier: (_) @name @local . "=" "{" . (statements) @extent . "}" . (else))
(pattern (value_binding_pattern) (pattern . (simple_identifier) @name @local .))
(if_statement (value_binding_pattern) (pattern . (simple_identifier) @name @local .))
(guard_statement (value_binding_pattern) (pattern . (simple_identifier) @name @local .))
(if_statement bound_identifier: (_) @name @local . (type_annotation) @type)
(guard_statement bound_identifier: (_) @name @local . "=" . (_) @value)
(guard_statement bound_identifier: (_) @name @local . (type_annotation) @type)
(while_statement bound_identifier: (_) @name @local . "=" . (_) @value)
