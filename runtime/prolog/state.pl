% Undoes what a run leaves behind: clauses, global variables, flags, records, tables and redirected streams.
:- module(darn_state, [remember_state/0, in_isolation/1]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).

:- meta_predicate in_isolation(0).
:- dynamic
    watched/1,          % Module
    saved_clauses/3,    % Head, Module, Clauses
    saved_globals/1.    % a list, as from globals/1

remember_state :-
    forall(is_users(Module), assertz(watched(Module))),
    forall(( watched(Module), own_dynamic(Module, Head) ),
           ( findall((Head :- Body), clause(Module:Head, Body), Clauses),
             assertz(saved_clauses(Head, Module, Clauses))
           )),
    globals(Globals),
    assertz(saved_globals(Globals)).

is_users(Module) :-
    current_module(Module),
    module_property(Module, class(Class)),
    memberchk(Class, [user, test]),
    \+ sub_atom(Module, 0, _, _, darn).

% The multifile ones are the system's hooks.
own_dynamic(Module, Head) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, dynamic),
    \+ predicate_property(Module:Head, multifile),
    \+ predicate_property(Module:Head, imported_from(_)),
    \+ is_systems(Name).

is_systems(Name) :-
    atom(Name),
    sub_atom(Name, 0, _, _, $).

%!  in_isolation(:Goal) is semidet.
in_isolation(Goal) :-
    findall(Module-Generation, generation(Module, Generation), Before),
    setup_call_cleanup(true, once(Goal), restore(Before)).

generation(Module, Generation) :-
    watched(Module),
    module_property(Module, last_modified_generation(Generation)).

restore(Before) :-
    set_input(user_input),
    set_output(user_output),
    forall(( member(Module-Generation, Before), \+ generation(Module, Generation) ),
           restore_clauses(Module, Generation)),
    restore_globals,
    abolish_all_tables.

restore_clauses(Module, Since) :-
    forall(own_dynamic(Module, Head), restore_predicate(Module, Head, Since)).

restore_predicate(Module, Head, Since) :-
    (   \+ saved_clauses(Head, Module, _)
    ->  retractall(Module:Head),
        functor(Head, Name, Arity),
        compile_predicates([Module:Name/Arity])
    ;   predicate_property(Module:Head, last_modified_generation(Generation)),
        Generation =< Since
    ->  true
    ;   retractall(Module:Head),
        saved_clauses(Head, Module, Clauses),
        forall(member(Clause, Clauses), assertz(Module:Clause))
    ).

globals(Globals) :-
    findall(Global, global(Global), Globals).

global(variable(Key, Value)) :-
    nb_current(Key, Value),
    \+ is_systems(Key).
global(flag(Key, Value)) :-
    current_flag(Key),
    \+ ( atom(Key), sub_atom(Key, 0, _, _, '$darn') ),
    get_flag(Key, Value),
    Value \== 0.
global(record(Key, Value)) :-
    recorded(Key, Value),
    \+ is_systems(Key).

restore_globals :-
    globals(Now),
    saved_globals(Saved),
    (   Now =@= Saved
    ->  true
    ;   forall(member(Global, Now), forget(Global)),
        forall(member(Global, Saved), recall(Global))
    ).

forget(variable(Key, _)) :- nb_delete(Key).
forget(flag(Key, _)) :- set_flag(Key, 0).
forget(record(Key, _)) :- forall(recorded(Key, _, Reference), erase(Reference)).

recall(variable(Key, Value)) :- nb_setval(Key, Value).
recall(flag(Key, Value)) :- set_flag(Key, Value).
recall(record(Key, Value)) :- recordz(Key, Value).
