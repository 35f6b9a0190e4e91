(call
  !receiver method: (identifier) @_loader arguments: (argument_list (string . (string_content) @module .) .)
  (#any-of? @_loader "require" "require_relative" "load" "autoload")) @import

(block) @closure
(call . (_) @_head (do_block) @closure (#not-match? @_head "^(class_methods|Struct|Data)$"))

(module name: [(constant) @name (scope_resolution name: (_) @name)] body: (_)? @body) @namespace
(class name: [(constant) @name (scope_resolution name: (_) @name)] body: (_)? @body) @class
(method name: (_) @name body: (body_statement)? @body) @function
(singleton_method name: (_) @name @static body: (body_statement)? @body) @function
(alias name: (_) @name) @method
(assignment left: (constant) @name @static right: (_) @value) @constant
(assignment
  left: (constant) @name right: (call receiver: (constant) @_maker method: (identifier) @_makes)
  (#any-of? @_maker "Struct" "Data" "Class") (#any-of? @_makes "new" "define")) @class
(assignment
  left: (constant)
  right: (call receiver: (constant) @_maker arguments: (argument_list (simple_symbol) @name @property))
  (#any-of? @_maker "Struct" "Data"))
(body_statement
  (call !receiver method: (identifier) @macro arguments: (argument_list (simple_symbol) @name)) @property
  (#any-of? @macro "attr_reader" "attr_accessor" "attr_writer"))
(body_statement
  (call !receiver method: (identifier) @macro arguments: (argument_list . (simple_symbol) @name)) @property
  (#any-of? @macro "belongs_to" "has_one" "has_many" "has_and_belongs_to_many"))
(body_statement
  (call !receiver method: (identifier) @macro arguments: (argument_list . (simple_symbol) @name)) @method
  (#any-of? @macro "alias_method" "scope"))
(assignment left: [(instance_variable) (class_variable)] @name @private right: (_) @value) @attribute
(operator_assignment left: [(instance_variable) (class_variable)] @name @private "||=" right: (_) @value) @attribute
(left_assignment_list (instance_variable) @name @private @attribute)

(method_parameters (identifier) @name @parameter)
(block_parameters (identifier) @name @parameter)
(lambda_parameters (identifier) @name @parameter)
(optional_parameter name: (_) @name value: (_) @value) @parameter
(keyword_parameter name: (_) @name value: (_)? @value) @parameter
[(splat_parameter name: (_) @name) (hash_splat_parameter name: (_) @name) (block_parameter name: (_) @name)] @parameter @variadic
[(destructured_parameter (identifier) @name @local) (exception_variable (identifier) @name @local)]
(lambda) @closure

(assignment left: [(identifier) (left_assignment_list)] @name @reassigns right: (_) @value) @local
(operator_assignment left: (identifier) @name @reassigns "||=" right: (_) @value) @local
([(in_clause pattern: (identifier) @name) (match_pattern pattern: (identifier) @name)
  (test_pattern pattern: (identifier) @name) (keyword_pattern value: (identifier) @name)
  (keyword_pattern key: (hash_key_symbol) @name !value)] @local)
[(array_pattern (identifier) @name @local) (find_pattern (identifier) @name @local)]
(as_pattern name: (_) @name) @local
(as_pattern value: [(constant) (scope_resolution)] @type name: (_) @name) @local
(block . "{" @name @parameter !parameters) @implicit
(for pattern: (_) @name value: (in (_) @value)) @element
(rescue exceptions: (exceptions . (_) @type) variable: (exception_variable (identifier) @name @local)) @extent
(call
  receiver: (identifier) @name method: (identifier) @_test arguments: (argument_list . (_) @type)
  (#any-of? @_test "is_a?" "kind_of?" "instance_of?")) @test
(case value: (identifier) @name (when . (pattern [(constant) (scope_resolution)] @type)) @narrowed)
