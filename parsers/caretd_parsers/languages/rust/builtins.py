"""What Rust has without an import, and what its collections give."""

from caretd_parsers.grammar.builtins import Builtins, giving, words

BUILTINS = Builtins(
    infers_results=True,
    names=words("""AsMut AsRef Box Clone Copy Debug Default Drop Eq Err Fn FnMut FnOnce From FromIterator Hash Into
        IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToString
        TryFrom TryInto Vec assert assert_eq cfg derive drop eprintln format matches panic println test todo
        unreachable vec write writeln"""),
    modules=words("alloc core std"),
    transparent=words("Arc Box Cow ManuallyDrop MutexGuard Pin Rc Ref RefCell RefMut RwLockReadGuard RwLockWriteGuard"),
    wrappers=words("Future JoinHandle Option Result"),
    overloads_operators=True,
    methods=giving(
        same="""and as_deref as_deref_mut as_mut as_mut_slice as_ref as_slice chain cloned collect context copied
            drain filter into_iter iter iter_mut lock map_err ok ok_or ok_or_else or or_else peekable read rev skip
            take to_vec with_context write""",
        element="""expect into_inner or_default or_insert or_insert_with unwrap unwrap_or unwrap_or_default
            unwrap_or_else""",
        elements="into_values values values_mut",
        keys="keys",
        numbered="enumerate",
        optional="""back entry find first first_mut front get get_mut last last_mut max min next nth peek pop
            pop_back pop_front remove upgrade""",
    ),
    functions=giving(
        same="Arc.clone Arc.new Box.new Box.pin Rc.clone Rc.new mem.replace mem.take",
        wrapped="Mutex.new Ok RwLock.new Some",
    ),
    universal=words("as_mut as_ref borrow borrow_mut clone to_owned"),
    forwards="deref",
    subscripts=("index",),
    numbers=(words("i32"), words("f64")),
    strings=words("String str"),
    booleans=words("bool"),
    folds=words("fold map_err or_else try_fold unwrap_or_else"),
    common=words("cmp default eq fmt from hash into to_string"),
    factories=words("default from new with_capacity"),
)
