; A name in a namespace is found with or without `using`.

[(for_range_loop) (catch_clause) (if_statement) (while_statement)] @scope
(lambda_expression) @closure
[(friend_declaration (declaration)) (template_declaration (friend_declaration))] @ignore
(type_descriptor declarator: (abstract_function_declarator) @ignore)

(namespace_definition
  name: [(namespace_identifier) @name (nested_namespace_specifier (namespace_identifier) @name .)]
  body: (_) @body) @namespace
(class_specifier name: (_) @name body: (_) @body) @class
(class_specifier
  name: (_) @name (base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base) body: (_)) @class
(struct_specifier
  name: (_) @name (base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base) body: (_)) @class
(alias_declaration name: (_) @name type: (_) @type) @alias
(namespace_alias_definition name: (_) @name . (_) @type) @alias
(concept_definition name: (_) @name) @interface

(optional_parameter_declaration type: (_) @type declarator: (_) @name) @parameter
(variadic_parameter_declaration type: (_) @type declarator: (_) @name) @parameter
(template_parameter_list
  [(type_parameter_declaration (type_identifier) @name)
   (variadic_type_parameter_declaration (type_identifier) @name)
   (optional_type_parameter_declaration name: (_) @name)
   (parameter_declaration declarator: (_) @name)
   (optional_parameter_declaration declarator: (_) @name)] @type_parameter)

(for_range_loop type: (_) @type declarator: (_) @name @element right: (_) @value)
(catch_clause parameters: (_ (parameter_declaration type: (_) @type declarator: (_) @name) @local))
(condition_clause value: (declaration type: (_) @type declarator: (_) @name value: (_) @value) @local)

; `struct Rep;` in a class stands for a type that is defined elsewhere, as `typedef struct a a;` does.
(field_declaration type: [(struct_specifier name: (_) @name !body) (class_specifier name: (_) @name !body)] !declarator) @alias
(field_declaration_list (using_declaration (qualified_identifier name: (identifier) @name)) @import)
(lambda_capture_initializer left: (_) @name right: (_) @value) @local
